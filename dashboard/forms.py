"""The forms of the control, counts and model pages."""

from typing import Any

from django import forms
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from categorizer.models import ModelVersion, ReviewRule
from categorizer.recalls import Criteria
from correctness.forms import PercentField
from dashboard.counts import Level
from offers.models import Import
from ontology.catalogue import active_catalogue
from ontology.models import Category
from ranking.words import fold

IMPORTS_LISTED = 200


class CategoryField(forms.CharField):
    """A code, a name or a part of one that no other category shares, or both as the list of suggestions has them."""

    widget = forms.TextInput({"list": "categories", "autocomplete": "off", "placeholder": _("Code or name")})

    def clean(self, value: Any) -> str | None:
        if not (text := super().clean(value)):
            return None
        if known := self.resolve(text.split()[0].upper()):
            return known
        labels, sought = active_catalogue().labels, fold(text)
        names = {code: fold(label) for code, label in labels.items()}
        found = [code for code, name in names.items() if name == sought] or [
            code for code, name in names.items() if all(word in name for word in sought.split())
        ]
        if len(found) == 1:
            return found[0]
        if not found or not sought:
            raise forms.ValidationError(gettext("No category has the code or name “%(text)s”.") % {"text": text[:40]})
        several = gettext("“%(text)s” fits several categories, such as %(examples)s.")
        examples = "; ".join(f"{code} {labels[code]}" for code in found[:3])
        raise forms.ValidationError(several % {"text": text[:40], "examples": examples})

    def resolve(self, code: str) -> str | None:
        return active_catalogue().resolve(code)


class PastCategoryField(CategoryField):
    """Assignments keep the code of the edition that they were made in."""

    def resolve(self, code: str) -> str | None:
        return code if Category.objects.filter(code=code).exists() else super().resolve(code)


class SourceField(forms.CharField):
    widget = forms.TextInput({"list": "sources", "autocomplete": "off"})

    def __init__(self, **options: Any) -> None:
        super().__init__(label=_("Source"), max_length=100, empty_value=None, **options)


class RecallForm(forms.Form):
    model_version = forms.ModelChoiceField(
        ModelVersion.objects.only("pk").order_by("-pk"), label=_("Model"), empty_label=_("Any"), required=False
    )
    up_to_percent = PercentField(label=_("Ĉ up to (%)"), min_value=0, max_value=100, required=False)
    up_to = forms.FloatField(label=_("Ĉ up to"), min_value=0, max_value=1, required=False, widget=forms.HiddenInput)
    since = forms.DateField(label=_("Came in since"), required=False, widget=forms.DateInput({"type": "date"}))
    code = PastCategoryField(label=_("Category"), required=False)
    origin = forms.ModelChoiceField(Import.objects.all(), label=_("Import"), required=False)
    source = SourceField(required=False)

    def __init__(self, data: Any = None, **options: Any) -> None:
        super().__init__(data, label_suffix="", **options)
        self.fields["model_version"].label_from_instance = lambda version: version.pk  # type: ignore[attr-defined]
        # Any import is accepted, but only the latest are listed.
        imports = Import.objects.order_by("-pk").values_list("pk", "name")[:IMPORTS_LISTED]
        self.fields["origin"].widget.choices = [("", _("Any")), *((pk, f"{pk} · {name}") for pk, name in imports)]

    def criteria(self) -> Criteria:
        given = {name: getattr(value, "pk", value) for name, value in self.cleaned_data.items()}
        if (share := given.pop("up_to_percent")) is not None:
            given["up_to"] = share
        return Criteria(**given | {"since": given["since"] and given["since"].isoformat()})


class RuleForm(forms.Form):
    category = CategoryField(label=_("Category"), required=False)
    source = SourceField(required=False)

    def clean(self) -> dict[str, Any]:
        if not self.errors and not self.rules():
            raise forms.ValidationError(gettext("Give a category or a source."))
        return self.cleaned_data

    def rules(self) -> list[ReviewRule]:
        return [ReviewRule(kind=kind, value=value) for kind, value in self.cleaned_data.items() if value]


class CountsForm(forms.Form):
    by = forms.ChoiceField(label=_("Count by"), choices=Level.choices, required=False)
    source = SourceField(required=False)
    since = forms.DateField(label=_("First day"), required=False, widget=forms.DateInput({"type": "date"}))
    until = forms.DateField(label=_("Last day"), required=False, widget=forms.DateInput({"type": "date"}))


class ComparisonForm(forms.Form):
    first = forms.ModelChoiceField(ModelVersion.objects.select_related("edition").defer("edition__parents"))
    second = forms.ModelChoiceField(ModelVersion.objects.select_related("edition").defer("edition__parents"))
