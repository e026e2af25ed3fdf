"""Importing a mapping: what it would change, applying it without replacing anyone's work unseen, taking it back."""

import hashlib
from collections import Counter
from typing import IO, NamedTuple

from django.contrib.auth.models import User
from django.core.exceptions import PermissionDenied
from django.db import models, transaction
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from matching.files.mappings import MappingFile, joined, read_mapping_file
from matching.models import LONGEST_NAME, LeafDecision, MappingImport, Matching, Taxonomy
from matching.rome import rome4_parents, rome_level
from ontology.models import Edition
from romulus.errors import Conflict
from romulus.roles import Role, has_role


class Effect(models.TextChoices):
    ADDED = "added", gettext_lazy("New")
    CHANGED = "changed", gettext_lazy("Changed")
    CONFLICT = "conflicts", gettext_lazy("Decided otherwise here")
    UNCHANGED = "unchanged", gettext_lazy("Unchanged")


class LeafChange(NamedTuple):
    leaf: int
    effect: Effect
    before: LeafDecision | None
    targets: list[int]


def read_file(file: IO[bytes], source: Taxonomy, target: Taxonomy) -> MappingFile:
    def folds(taxonomy: Taxonomy) -> dict[str, str]:
        return rome4_parents() if rome_level(taxonomy.items, taxonomy.edition) == Edition.Level.PARENT else {}

    return read_mapping_file(file, source.items, target.items, (folds(source), folds(target)))


def draft_import(matching: Matching, mapping: MappingFile, name: str = "", user: User | None = None) -> MappingImport:
    """Keep a file until it is confirmed. A person has one draft in a matching."""
    matching.imports.filter(user=user, applied_at=None).delete()
    return matching.imports.create(name=name[:LONGEST_NAME], user=user, content=mapping.to_json())


def compare(matching: Matching, mapping: MappingFile) -> list[LeafChange]:
    """What each of the file's answers would do, in the source's order."""
    standing = {decision.leaf: decision for decision in matching.decisions.standing().select_related("user")}
    changes = []
    for leaf, targets in sorted(mapping.answers.items()):
        before = standing.get(leaf)
        if not before:
            effect = Effect.ADDED
        elif before.targets == targets or (mapping.first_only and targets and before.targets[:1] == targets):
            effect = Effect.UNCHANGED
        elif leaf in mapping.shown:
            # A row of an export only corrects the answer that it was exported with.
            labels = [matching.target.items[target].label for target in before.targets]
            effect = Effect.CHANGED if mapping.shown[leaf] == joined(labels) else Effect.CONFLICT
        else:
            effect = Effect.CHANGED if before.imported else Effect.CONFLICT
        changes.append(LeafChange(leaf, effect, before, targets))
    return changes


def count_changes(changes: list[LeafChange], mapping: MappingFile) -> dict[str, int]:
    effects = Counter(change.effect for change in changes)
    return {effect.value: effects[effect] for effect in Effect} | {"left_out": mapping.left_out}


def fingerprint(changes: list[LeafChange]) -> str:
    """Of the decisions that the file contradicts. Colleagues' work on other leaves does not change it."""
    contradicted = [change.before.pk for change in changes if change.before and change.effect != Effect.UNCHANGED]
    return hashlib.blake2b(str(contradicted).encode(), digest_size=8).hexdigest()


def summary(upload: MappingImport) -> str:
    counts = upload.counts
    changed = counts["changed"] + (counts["conflicts"] if upload.replaced else 0)
    message = _("%(name)s is imported. New matches: %(added)d. Changed: %(changed)d.")
    return message % {"name": upload.name, "added": counts["added"], "changed": changed}


@transaction.atomic
def apply_import(upload: MappingImport, *, replace: bool = False, seen: str | None = None) -> list[LeafChange]:
    """Conflicts keep their answer, unless `replace`. `seen` is the `fingerprint` of the preview, if there was one."""
    upload.matching.advance()
    if not MappingImport.objects.filter(pk=upload.pk, applied_at=None).exists():
        raise Conflict(_("This file was already imported, or cancelled."))
    mapping = MappingFile.from_json(upload.content)
    changes = compare(upload.matching, mapping)
    wanted = {Effect.ADDED, Effect.CHANGED, Effect.CONFLICT} if replace else {Effect.ADDED, Effect.CHANGED}
    taken = [change for change in changes if change.effect in wanted]
    if seen not in (None, fingerprint(changes)):
        raise Conflict(_("Some of these leaves were decided since your preview: check it again."))
    corrected = set(mapping.corrected)
    LeafDecision.objects.bulk_create(
        LeafDecision(
            matching=upload.matching,
            leaf=change.leaf,
            targets=change.targets,
            user=upload.user,
            origin=upload,
            imported=change.leaf not in corrected,
        )
        for change in taken
    )
    upload.counts, upload.replaced = count_changes(changes, mapping), replace
    upload.content, upload.applied_at = {}, timezone.now()
    upload.save()
    return changes


@transaction.atomic
def undo_import(upload: MappingImport, user: User | None = None) -> None:
    """Each leaf gets back its earlier answer, and what was decided since stays. Undoing twice changes nothing."""
    if user and upload.user_id != user.pk and not has_role(user, Role.ADMIN):
        raise PermissionDenied(_("Only an admin can undo someone else’s import."))
    upload.matching.advance()
    upload.decisions.filter(undone_at=None).update(undone_at=timezone.now())
    MappingImport.objects.filter(pk=upload.pk, undone_at=None).update(undone_at=timezone.now())
