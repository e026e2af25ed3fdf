"""The threshold panel of any system: shows its policy, previews a change, and applies it.

A page includes "correctness/panel_head.html" in its head and "correctness/panel.html" in its body, with the panel as
`panel`; the view at the panel's `url` returns `panel.respond(request)`.
"""

import json
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property, partial
from typing import Any, NamedTuple

import numpy as np
from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.template.defaultfilters import yesno
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from correctness.coverage import CoverageCurve
from correctness.forecast import Forecast, forecasts
from correctness.forms import PolicyForm
from correctness.models import Policy, PolicyChange
from correctness.policy import SETTINGS, Evidence, apply_settings, certify_policy, policy_of
from romulus.errors import UserError
from romulus.roles import SignedInRequest
from romulus.templatetags.romulus import percent

ASSUMED_REVIEW_SECONDS = 30
SLIDER_STOPS = np.arange(101) / 100
CHART_POINTS = 150
CHANGES_PER_PAGE = 5
_share = partial(percent, digits=-1)
_SHARES = ("target_precision", "confidence", "certified_audit_share", "uncertified_audit_share")
_WORDING: dict[str, tuple[Any, Callable[[Any], Any]]] = {
    "mode": (_("Mode"), lambda mode: Policy.Mode(mode).label),
    **{name: (PolicyForm.base_fields[name].label, _share) for name in _SHARES},
    "audit_mode": (_("Audits"), lambda mode: Policy.AuditMode(mode).label),
    "model_version": (_("Model"), str),
    "threshold": (_("Threshold"), partial(percent, digits=1)),
    "certified": (_("Certified"), yesno),
    "refuted": (_("Refuted"), yesno),
}


@dataclass
class Outlook:
    """A policy, in force or proposed, with what the evidence says of it."""

    policy: Policy
    evidence: Evidence
    review_seconds: float

    @cached_property
    def forecast(self) -> Forecast:
        threshold = self.policy.threshold
        return self._forecasts([1.0 if threshold is None else threshold], self.policy.audit_share)[0]

    def chart(self) -> str:
        """All that the browser needs to draw the curve, and to follow the slider without waiting for the server."""
        policy = self.policy
        curve = CoverageCurve.of(*self.evidence).thinned(CHART_POINTS)
        columns = (curve.thresholds, curve.coverage, curve.precision, *curve.band(policy.confidence))
        certified = [policy.certificate.get(end) for end in ("threshold", "strictest")]
        by_hand = policy.audit_share if policy.audits_as_needed else policy.uncertified_audit_share
        return json.dumps(
            {
                "points": np.column_stack(columns).round(5).tolist(),
                "target": policy.target_precision,
                "threshold": policy.threshold,
                "chosen": self.forecast._asdict(),
                "certified": [f._asdict() for f in self._forecasts(certified, 0)] if None not in certified else [],
                "stops": [f._asdict() for f in self._forecasts(SLIDER_STOPS, by_hand)],
            }
        )

    def _forecasts(self, thresholds: Any, audit_share: float) -> list[Forecast]:
        return forecasts(
            *self.evidence,
            thresholds,
            confidence=self.policy.confidence,
            audit_share=audit_share,
            review_seconds=self.review_seconds,
        )


@dataclass
class Panel:
    system: str
    page_url: str  # of the page that shows the panel
    url: str  # of the view that calls `respond`
    evidence: Evidence
    count_waiting: Callable[[float], int]  # how many waiting items a threshold would assign
    change_policy: Callable[..., object]  # takes the user, and the settings by name
    review_seconds: float | None = None  # the usual time of one review, where it has been measured
    weigh: Callable[[Policy], object] | None = None  # sets a proposed policy's state, if certifying it is not enough

    @cached_property
    def in_force(self) -> Outlook:
        return self._outlook(policy_of(self.system))

    @cached_property
    def form(self) -> PolicyForm:
        return PolicyForm.showing(self.in_force.policy)

    @cached_property
    def revision(self) -> str:
        """Sent back with the form, so that a page opened earlier cannot undo a colleague's change unawares."""
        return " ".join(str(getattr(self.in_force.policy, name)) for name in SETTINGS)

    def history(self, number: str | None = None) -> dict[str, Any]:
        changes = PolicyChange.objects.filter(policy=self.system).select_related("user")
        page = Paginator(changes, CHANGES_PER_PAGE).get_page(number)
        return {"page": page, "entries": [entry_of(change) for change in page]}

    def respond(self, request: SignedInRequest) -> HttpResponse:
        """POST applies the form; GET previews it, or turns a page of the log."""
        if request.method == "POST":
            self._apply(request, PolicyForm(request.POST))
            return redirect(self.page_url)
        if not request.GET:
            return redirect(self.page_url)
        if "page" in request.GET:
            context = {"panel": self, "history": self.history(request.GET["page"])}
            return render(request, "correctness/history.html", context)
        return render(request, "correctness/outlook.html", {"panel": self} | self._preview(PolicyForm(request.GET)))

    def _preview(self, form: PolicyForm) -> dict[str, Any]:
        if problems := self._problems(form):
            return {"outlook": self.in_force, "problems": problems}
        current, proposed = self.in_force.policy, policy_of(self.system)
        apply_settings(proposed, form.cleaned_data)
        if all(getattr(proposed, name) == getattr(current, name) for name in SETTINGS):
            return {"outlook": self.in_force}
        if self.weigh:
            self.weigh(proposed)
        else:
            certify_policy(proposed, self.evidence)
        before, after = current.threshold, proposed.threshold
        waiting = self.count_waiting(after) if after is not None and (before is None or after < before) else 0
        stricter = before is not None and (after is None or after > before)
        return {"outlook": self._outlook(proposed), "proposed": True, "waiting": waiting, "stricter": stricter}

    def _apply(self, request: SignedInRequest, form: PolicyForm) -> None:
        if problems := self._problems(form):
            messages.error(request, " ".join([gettext("Nothing was changed."), *problems]))
            return
        try:
            self.change_policy(request.user, **form.cleaned_data)
        except UserError as error:
            messages.error(request, str(error))
        else:
            messages.success(request, gettext("The new settings are in force."))

    def _problems(self, form: PolicyForm) -> list[str]:
        if form.data.get("revision", self.revision) != self.revision:
            return [gettext("Someone changed these settings after this page was opened: look at theirs first.")]
        return form.problems()

    def _outlook(self, policy: Policy) -> Outlook:
        return Outlook(policy, self.evidence, self.review_seconds or ASSUMED_REVIEW_SECONDS)


class Entry(NamedTuple):
    created_at: datetime
    username: str  # empty when nobody asked for the change
    differences: list[tuple[str, str, str]]  # what, before, after


def entry_of(change: PolicyChange) -> Entry:
    differences = [
        (label, _shown(change.before[name], write), _shown(change.after[name], write))
        for name, (label, write) in _WORDING.items()
        if change.before.get(name) != change.after.get(name)
    ]
    return Entry(change.created_at, change.user.username if change.user else "", differences)


def _shown(value: Any, write: Callable[[Any], Any]) -> str:
    return "–" if value is None else str(write(value))
