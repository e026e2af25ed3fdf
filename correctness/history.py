"""The log of a policy's changes, put in words."""

from collections.abc import Callable
from datetime import datetime
from functools import partial
from typing import Any, NamedTuple

from django.template.defaultfilters import yesno
from django.utils.translation import gettext_lazy as _

from correctness.forms import PolicyForm
from correctness.models import Policy, PolicyChange
from romulus.templatetags.romulus import percent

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
