"""The first release's ways to read the fair sample, on top of the ledger."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import Any, NamedTuple

from django.utils import timezone

from categorizer.assessments import ValidationOutcome, evidence_of
from categorizer.evidence import read_window
from categorizer.models import ModelVersion
from categorizer.versions import active_version
from correctness.models import Policy
from correctness.policy import Evidence
from dashboard.snapshots import Reading
from dashboard.statistics import Headline, summarise

LATEST, RECENT = 500, timedelta(days=90)


class Audit(NamedTuple):
    assigned_at: datetime
    correctness: float
    right: bool


def audited_assignments(since: datetime) -> list[Audit]:
    return [
        Audit(draw.drawn_at, outcome.correctness, draw.confirmed)
        for draw, outcome in read_window(active_version()).audits
        if draw.confirmed is not None and draw.drawn_at >= since
    ]


def latest_audits(audits: Sequence[Audit]) -> list[tuple[float, bool]]:
    since = timezone.now() - RECENT
    return [(audit.correctness, audit.right) for audit in audits[-LATEST:] if audit.assigned_at >= since]


def fair_evidence(found: Sequence[ValidationOutcome]) -> Evidence:
    return evidence_of([outcome for outcome in found if outcome.validation.fair])


def evidence_in(report: dict[str, Any]) -> Evidence:
    return read_window(ModelVersion.objects.get(pk=report["version"])).evidence


def headline_from(activity: Reading, quality: Reading, policy: Policy) -> Headline:
    return summarise(activity, quality, policy, read_window(active_version()))
