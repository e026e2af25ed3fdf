"""The form in which an admin sets a threshold policy."""

from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from correctness.models import Policy
from correctness.policy import SETTINGS


class PercentField(forms.FloatField):
    """Typed as a percentage, cleaned to a share."""

    def prepare_value(self, value: Any) -> Any:
        return f"{100 * value:g}" if isinstance(value, float) else value

    def clean(self, value: Any) -> float | None:
        figure = super().clean(value)
        return None if figure is None else round(figure / 100, 8)


class PolicyForm(forms.Form):
    mode = forms.ChoiceField(label=_("Threshold"), choices=Policy.Mode.choices, widget=forms.RadioSelect)
    target_precision = PercentField(label=_("Target precision"), min_value=50, max_value=99.9)
    manual_percent = PercentField(label=_("Assign when Ĉ is above"), min_value=0, max_value=100, required=False)
    # The same as a share, which scripts post.
    manual_threshold = forms.FloatField(label=_("Assign when Ĉ is above"), min_value=0, max_value=1, required=False)
    confidence = PercentField(label=_("Confidence of the certificate"), min_value=50, max_value=99.9)
    audit_mode = forms.ChoiceField(label=_("Audits"), choices=Policy.AuditMode.choices, required=False)
    certified_audit_share = PercentField(label=_("Audited while certified"), min_value=0, max_value=100)
    uncertified_audit_share = PercentField(label=_("Audited otherwise"), min_value=0, max_value=100)

    @classmethod
    def showing(cls, policy: Policy) -> "PolicyForm":
        initial = {name: getattr(policy, name) for name in SETTINGS} | {"manual_percent": policy.manual_threshold}
        if policy.mode == Policy.Mode.CERTIFIED and policy.threshold is not None:
            initial["manual_percent"] = round(policy.threshold, 3)
        return cls(initial=initial, label_suffix="")

    def clean(self) -> dict[str, Any]:
        settings = self.cleaned_data
        if (share := settings.pop("manual_percent", None)) is not None:
            settings["manual_threshold"] = share
        if not settings.get("audit_mode"):
            settings.pop("audit_mode", None)
        if settings.get("mode") != Policy.Mode.MANUAL:
            settings.pop("manual_threshold", None)  # the field then only shows the threshold that was worked out
        elif settings.get("manual_threshold", 0) is None and "manual_percent" not in self.errors:
            self.add_error("manual_percent", _("Give a threshold between 0 and 100."))
        return settings

    def problems(self) -> list[str]:
        return [f"{field.label} – {error}" for field in self for error in field.errors]
