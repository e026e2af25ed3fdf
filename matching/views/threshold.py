"""The admin's page for the matching threshold."""

from django.http import HttpResponse
from django.shortcuts import render
from django.urls import reverse

from correctness.models import System
from correctness.panel import Panel
from matching.calibration import change_policy, count_waiting, own_evidence
from matching.engine.model import default_model
from romulus.roles import Role, SignedInRequest, role_required

REFERENCE_THRESHOLDS = (0.5, 0.7, 0.8, 0.9, 0.95)


def _panel() -> Panel:
    urls = reverse("matching:threshold"), reverse("matching:policy")
    return Panel(System.MATCHING, *urls, own_evidence(), count_waiting, change_policy)


@role_required(Role.ADMIN)
def threshold(request: SignedInRequest) -> HttpResponse:
    correctness, right = default_model().references["blend"].outcomes()
    reference = [
        (level, (correctness > level).mean(), right[correctness > level].mean()) for level in REFERENCE_THRESHOLDS
    ]
    return render(request, "matching/threshold.html", {"panel": _panel(), "reference": reference})


@role_required(Role.ADMIN)
def policy(request: SignedInRequest) -> HttpResponse:
    return _panel().respond(request)
