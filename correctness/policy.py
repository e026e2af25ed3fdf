"""Reading a system's threshold policy, and changing it on the record."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import asdict
from typing import Any, NamedTuple

import numpy as np
from django.contrib.auth.models import User
from django.db import transaction

from correctness.certification import certify
from correctness.models import Policy, PolicyChange

SETTINGS = (
    "mode",
    "target_precision",
    "confidence",
    "manual_threshold",
    "audit_mode",
    "certified_audit_share",
    "uncertified_audit_share",
)
# Each new look at a growing sample is one more chance of a lucky certificate, so looks are kept few.
GROWTH_BEFORE_NEW_LOOK = 1.25


class Evidence(NamedTuple):
    """A fair sample, one entry per group of reposts, judged by a model that was not fitted on it."""

    correctness: Sequence[float]
    right: Sequence[bool]


def policy_of(system: str) -> Policy:
    return Policy.objects.filter(system=system).first() or Policy(system=system)


def apply_settings(policy: Policy, settings: Mapping[str, Any]) -> None:
    """In memory. Naming an audit share fixes it, and a new promise is no longer the one that was refuted."""
    if settings.keys() & {"certified_audit_share", "uncertified_audit_share"}:
        policy.audit_mode = Policy.AuditMode.FIXED
    for name, value in settings.items():
        if name in ("mode", "target_precision", "manual_threshold") and value != getattr(policy, name):
            policy.refutation = {}
        setattr(policy, name, value)


def certify_policy(policy: Policy, evidence: Evidence) -> None:
    """Set the certificate, in memory, so that a change can be previewed as well as applied."""
    certificate = certify(
        np.array(evidence.correctness, dtype=float),
        np.array(evidence.right, dtype=bool),
        target=policy.target_precision,
        confidence=policy.confidence,
    )
    policy.certificate = asdict(certificate)


def deserves_new_look(size: int, last_seen: int) -> bool:
    """Whether the fair sample has grown or shrunk enough to be certified again."""
    return size != last_seen and not last_seen / GROWTH_BEFORE_NEW_LOOK < size < last_seen * GROWTH_BEFORE_NEW_LOOK


@contextmanager
def changing_policy(system: str, user: User | None) -> Iterator[Policy]:
    """Yield the locked policy, then validate, save and log what the block changed."""
    with transaction.atomic():
        policy, _ = Policy.objects.select_for_update().get_or_create(system=system)
        before = _summary(policy)
        yield policy
        policy.clean_fields(exclude=["model_version", "certificate", "refutation"])
        policy.save()
        if (after := _summary(policy)) != before:
            PolicyChange.objects.create(policy=policy, user=user, before=before, after=after)


def _summary(policy: Policy) -> dict[str, Any]:
    return {name: getattr(policy, name) for name in (*SETTINGS, "threshold", "certified", "refuted", "model_version")}
