"""What the audits say of the automatic assignments: the check on the promised precision."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import NamedTuple

from django.utils import timezone

from categorizer.models import ModelVersion
from correctness.certification import under_target
from offers.models import Assignment
from ontology.catalogue import catalogue_of

# Only recent audits are weighed, or a long good record would hide a fall.
LATEST = 500
RECENT = timedelta(days=90)


class Audit(NamedTuple):
    assigned_at: datetime
    correctness: float
    right: bool


class Tally(NamedTuple):
    right: int
    total: int

    @classmethod
    def of(cls, audits: Sequence[tuple[float, bool]], above: float = -1) -> "Tally":
        verdicts = [right for correctness, right in audits if correctness > above]
        return cls(sum(verdicts), len(verdicts))

    @property
    def precision(self) -> float | None:
        return self.right / self.total if self.total else None

    def is_under(self, target: float) -> bool:
        return under_target(self.right, self.total, target)


def audited_assignments(since: datetime) -> list[Audit]:
    """Assignments drawn for audit and since decided, oldest first, a group of reposts counting once."""
    editions = dict(ModelVersion.objects.values_list("pk", "edition"))
    rows = (
        Assignment.objects.filter(
            created_at__gte=since, offer__audit=True, offer__decision__isnull=False, offer__text_changed=False
        )
        .order_by("pk")
        .values_list(
            "offer__group",
            "created_at",
            "correctness",
            "code",
            "model_version",
            "offer__decision__codes",
            "offer__decision__edition",
        )
    )
    latest = {}
    for group, assigned_at, correctness, code, version, codes, edition in rows.iterator():
        # Codes are compared in the edition that the annotator used.
        if carried := catalogue_of(edition).carry(code, catalogue_of(editions[version])):
            latest[group] = Audit(assigned_at, correctness, carried in codes)
    return sorted(latest.values(), key=lambda audit: audit.assigned_at)


def latest_audits(audits: Sequence[Audit]) -> list[tuple[float, bool]]:
    since = timezone.now() - RECENT
    return [(audit.correctness, audit.right) for audit in audits[-LATEST:] if audit.assigned_at >= since]
