"""The forms of the review pages."""

from typing import Any

from django import forms
from django.db.models import Exists, OuterRef, Q
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from offers.models import Import, ImportRow, Offer
from ontology.catalogue import active_catalogue
from review.candidates import Order, Selection

LISTED_IMPORTS = 100
INDENT = "\N{EM SPACE}"


class SelectionForm(forms.Form):
    order = forms.ChoiceField(label=_("Order"), choices=Order.choices, required=False)
    origin = forms.TypedChoiceField(label=_("Imported file"), coerce=int, empty_value=None, required=False)
    domain = forms.ChoiceField(label=_("Domain"), required=False)

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        # Most have a waiting offer of their own, which the queue's index finds without reading their rows.
        waiting = Exists(Offer.objects.filter(origin=OuterRef("pk"), queued=True)) | (
            (Q(updated__gt=0) | Q(unchanged__gt=0))
            & Exists(ImportRow.objects.filter(upload=OuterRef("pk"), offer__queued=True))
        )
        imports = Import.objects.filter(waiting).order_by("-urgent", "-pk").values_list("pk", "name")[:LISTED_IMPORTS]
        # An import that has just been finished stays chosen, rather than silently widening to all of them.
        chosen = self.data.get("origin", "")
        kept = (
            Import.objects.filter(pk=chosen).values_list("pk", "name")
            if chosen.isdecimal() and len(chosen) < 19
            else []
        )
        domains = sorted(active_catalogue().domains.items())
        self.fields["origin"].choices = [  # type: ignore[attr-defined]
            ("", gettext("All imports")),
            *(dict(imports) | dict(kept)).items(),
        ]
        self.fields["domain"].choices = [  # type: ignore[attr-defined]
            ("", gettext("All domains")),
            *((code, f"{INDENT * (len(code) > 1)}{code} {label}") for code, label in domains),
        ]

    @property
    def selection(self) -> Selection:
        """A value that is no longer valid falls back to its default."""
        self.is_valid()
        return Selection(**{name: value for name, value in self.cleaned_data.items() if value})


class SecondReviewForm(forms.Form):
    percent = forms.FloatField(label=_("Share of decisions reviewed a second time (%)"), min_value=0, max_value=100)
