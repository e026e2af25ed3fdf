"""Refits Ĉ on this installation's mappings, and certifies the matching threshold on them."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np
from django.contrib.auth.models import User
from django.db.models import Count, Q

from correctness.models import Policy, System
from correctness.policy import Evidence, certify_policy, changing_policy, deserves_new_look
from correctness.rankings import Rankings
from correctness.selection import select_estimator
from matching.engine.leaves import Mapping
from matching.engine.matcher import rankings
from matching.engine.model import default_model
from matching.files.mappings import answer_pairs
from matching.first_pass import current_token, load_first_pass, prepare_if_stale, usable
from matching.models import LeafDecision, MatcherVersion, Matching
from matching.results import State, refresh
from matching.versions import active_version, shipped_digest
from romulus.background import runs
from romulus.background.models import Queue, Run


def fair_leaves() -> dict[int, list[int]]:
    """By matching, the decided leaves that nobody chose for their Ĉ: all, if none is left; else the imported ones.

    On the screen people decide the doubtful leaves and correct the wrong ones, which is no fair sample.
    """
    standing = Q(decisions__undone_at=None)
    matchings = Matching.objects.summaries().filter(scoring=Matching.Scoring.BLEND)
    fair = {}
    for matching in matchings.annotate(decided=Count("decisions__leaf", filter=standing, distinct=True)):
        decisions = LeafDecision.objects.standing().filter(matching=matching)
        if matching.decided < matching.source.size:
            decisions = decisions.filter(imported=True)
        if current_token(matching) and (leaves := sorted(set(decisions.values_list("leaf", flat=True)))):
            fair[matching.pk] = leaves
    return fair


def replays() -> Iterator[Rankings]:
    """Rank each matching's fair leaves with all of its own decisions hidden, from the cases and from the siblings."""
    for matching_id, leaves in fair_leaves().items():
        matching = Matching.objects.summaries().get(pk=matching_id)
        if token := current_token(matching):
            matcher, first = load_first_pass(matching_id, token)
            truth = Mapping.of("", matcher.source, matcher.target, answer_pairs(matching.decisions.answers()))
            yield rankings("blend", matcher.second_pass(first, {})[leaves], truth.relevant()[leaves])


def calibrate_if_evidence_changed() -> None:
    size = sum(map(len, fair_leaves().values()))
    seen = len(active_version().right) if size or MatcherVersion.objects.exists() else 0
    if deserves_new_look(size, seen) and not Run.objects.unfinished().filter(kind="calibrate_matcher").exists():
        runs.start("calibrate_matcher", {}, queue=Queue.TRAINING)


def run_calibration(run: Run) -> None:
    model, batches = default_model(), list(replays())
    version = MatcherVersion(shipped=shipped_digest())
    if batches:
        together, groups = Rankings.concatenate(batches), np.repeat(range(len(batches)), list(map(len, batches)))
        selection = select_estimator(together, groups, prior=model.estimators["blend"])
        model = replace(model, estimators=model.estimators | {"blend": selection.estimator})
        version.correctness, version.right = selection.correctness.round(4).tolist(), together.right.tolist()
    version.weights = model.to_json()
    version.save()
    change_policy()


def own_evidence() -> Evidence:
    version = active_version()
    return Evidence(version.correctness, version.right)


def change_policy(user: User | None = None, **settings: Any) -> Policy:
    """Apply an admin's settings, certify again, and bring every matching's automatic matches into line."""
    with changing_policy(System.MATCHING, user) as policy:
        for name, value in settings.items():
            setattr(policy, name, value)
        # Automatic matches all stay in sight on the screen, so none is drawn for audit.
        policy.certified_audit_share = policy.uncertified_audit_share = 0
        version = active_version()
        policy.model_version = version.pk
        certify_policy(policy, Evidence(version.correctness, version.right))
        runs.start("refresh_matchings", {}, queue=Queue.BULK)
    return policy


def run_refresh(run: Run) -> None:
    for matching in Matching.objects.summaries():
        with suppress(Matching.DoesNotExist):
            if usable(matching).exclude(threshold=None).exists():
                prepare_if_stale(matching)  # the categorizer's threshold follows the target
            refresh(matching.pk)


def count_waiting(threshold: float) -> int:
    """How many leaves now left to review have a Ĉ above this threshold."""
    unfinished = Matching.objects.filter(counts__review__gt=0).values_list("pk", flat=True)
    found = (outcome for matching_id in unfinished for outcome in refresh(matching_id).outcomes)
    return sum(outcome.state == State.REVIEW and outcome.correctness > threshold for outcome in found)
