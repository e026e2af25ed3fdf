"""Opening a matching, and what people do to it: decide, undo, delete."""

import uuid

from django.contrib.auth.models import User
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from matching.files.items import check_pair_size
from matching.files.mappings import Answers, MappingFile
from matching.first_pass import prepare_if_stale
from matching.imports import apply_import, draft_import
from matching.models import LeafDecision, Matching, Taxonomy
from romulus.errors import UserError
from romulus.roles import Role, has_role


def open_matching(
    source: Taxonomy, target: Taxonomy, user: User | None = None, scoring: str = "", answers: Answers | None = None
) -> Matching:
    """Find or create the one matching of this pair, and import any `answers`. With no `scoring`, it keeps its own."""
    if source == target:
        raise UserError(_("Choose two different taxonomies."))
    check_pair_size(source.size, target.size)
    with transaction.atomic():
        matching, _created = Matching.objects.get_or_create(source=source, target=target, defaults={"created_by": user})
        if scoring and scoring != matching.scoring:
            matching.scoring = scoring
            matching.save(update_fields=["scoring"])
        if answers:
            apply_import(draft_import(matching, MappingFile(answers), user=user))
    prepare_if_stale(matching)
    return matching


@transaction.atomic
def decide(
    matching: Matching, source: str, target: str | None, user: User, key: uuid.UUID | None = None
) -> LeafDecision:
    """Match one leaf, by codes; no target means that it has no equivalent."""
    leaf = _position(matching.source, source)
    targets = [] if target is None else [_position(matching.target, target)]
    matching.advance()
    asked = {"matching_id": matching.pk, "leaf": leaf, "targets": targets, "user_id": user.pk}
    decision, _created = LeafDecision.objects.get_or_create(key=key or uuid.uuid4(), defaults=asked)
    if any(getattr(decision, name) != value for name, value in asked.items()):
        raise UserError(_("This key was already used for another decision."))
    return decision


@transaction.atomic
def undo(matching: Matching, key: uuid.UUID, user: User) -> None:
    """Take back one of one's own decisions; an admin may take back anyone's. Undoing twice changes nothing."""
    decision = matching.decisions.filter(key=key)
    if not has_role(user, Role.ADMIN):
        decision = decision.filter(user=user)
    if not decision.exists():
        raise UserError(_("You have no such decision to undo."))
    matching.advance()
    decision.filter(undone_at=None).update(undone_at=timezone.now())


def check_may_delete(user: User, owned: Matching | Taxonomy) -> None:
    """Deleting a matching takes its cases away, so only an admin deletes other people's work."""
    shared = isinstance(owned, Matching) and owned.decisions.exclude(user=user).exists()
    if not has_role(user, Role.ADMIN) and (shared or owned.created_by_id != user.pk):
        raise PermissionDenied(_("Only an admin can delete other people’s work."))


def _position(taxonomy: Taxonomy, code: str) -> int:
    if code not in taxonomy.positions:
        raise UserError(_("“%(code)s” is not a leaf of %(taxonomy)s.") % {"code": code, "taxonomy": taxonomy})
    return taxonomy.positions[code]
