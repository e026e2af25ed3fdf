"""The filters of the offer list, which exports and the API share."""

from typing import Any

import django_filters as filters
from django import forms
from django.db.models import Exists, OuterRef, Q
from django.utils.translation import gettext_lazy as _

from offers.models import Change, ImportRow, Offer, OfferQuerySet, held_by
from offers.search import search_offers
from ontology.catalogue import active_catalogue
from romulus.errors import UserError
from romulus.roles import Role, has_role

LARGEST_ID = 2**31 - 1


class IdFilter(filters.NumberFilter):
    field_class = forms.IntegerField

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **{"min_value": 0, "max_value": LARGEST_ID} | kwargs)


class ShareFilter(filters.NumberFilter):
    field_class = forms.FloatField

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **{"min_value": 0, "max_value": 1, "method": "by_correctness"} | kwargs)


class PercentFilter(ShareFilter):
    """For the page, where Ĉ is typed as it is shown."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **{"max_value": 100, "method": "by_percent"} | kwargs)


class YesNoFilter(filters.BooleanFilter):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        widget = forms.Select(choices=[("", _("Any")), ("true", _("Yes")), ("false", _("No"))])
        super().__init__(*args, **{"widget": widget} | kwargs)

    class field_class(forms.NullBooleanField):
        def clean(self, value: Any) -> bool | None:
            """Django takes any other word for no answer, which would filter nothing."""
            if (answer := super().clean(value)) is None and value:
                raise forms.ValidationError(_("Use true or false."))
            return answer


def sees_routing(user: Any) -> bool:
    """Annotators must not be able to tell an audit, which was assigned, from any other offer in the queue."""
    return has_role(user, Role.RECRUITER)


class OfferFilter(filters.FilterSet):
    q = filters.CharFilter(label=_("Search"), method="search", max_length=255)
    status = filters.ChoiceFilter(
        label=_("Status"), choices=Offer.Status.choices, method="by_status", empty_label=_("Any")
    )
    domain = filters.CharFilter(label=_("Domain"), method="by_domain", max_length=3)
    code = filters.CharFilter(label=_("Code"), method="by_code", max_length=10)
    suggested_code = filters.CharFilter(label=_("Suggested code"), method="by_code", max_length=10)
    origin = IdFilter(label=_("Import"), method="by_import", help_text="An import: all the offers that it holds.")
    change = filters.ChoiceFilter(
        label=_("What the import did"), choices=Change.choices, method="by_change", empty_label=_("Any")
    )
    external_id = filters.CharFilter(label=_("Id"), max_length=255)
    source = filters.CharFilter(label=_("Source"), max_length=100)
    model_version = IdFilter(label=_("Model version"))
    rule = IdFilter(label=_("Rule"), method="by_rule", help_text="A title rule: the offers that it answers for.")
    min_correctness = ShareFilter("correctness__gte", label=_("Ĉ from (0 to 1)"))
    max_correctness = ShareFilter("correctness__lte", label=_("Ĉ up to"))
    min_percent = PercentFilter("correctness__gte", label=_("Ĉ from (%)"))
    max_percent = PercentFilter("correctness__lte", label=_("Ĉ up to (%)"))
    text_changed = YesNoFilter(label=_("Text changed since the decision"))
    closed = YesNoFilter(label=_("Closed"), method="by_closing")

    @property
    def blind(self) -> bool:
        return self.request is not None and not sees_routing(self.request.user)

    def checked(self) -> OfferQuerySet:
        """The matching offers. A value that cannot be understood is an error, lest it export everything."""
        for name, errors in self.errors.items():
            raise UserError(f"{name}: {errors[0]}")
        return self.qs

    def search(self, offers: OfferQuerySet, name: str, query: str) -> OfferQuerySet:
        return search_offers(offers, query)

    def by_status(self, offers: OfferQuerySet, name: str, status: str) -> OfferQuerySet:
        if not self.blind:
            return offers.filter(status=status)
        return offers.filter(Q(queued=True) if status == Offer.Status.REVIEW else Q(status=status, queued=False))

    def by_import(self, offers: OfferQuerySet, name: str, import_id: int) -> OfferQuerySet:
        return offers.filter(held_by(import_id))

    def by_change(self, offers: OfferQuerySet, name: str, change: str) -> OfferQuerySet:
        rows = ImportRow.objects.filter(offer=OuterRef("pk"), change=change)
        upload = self.form.cleaned_data.get("origin")
        return offers.filter(Exists(rows.filter(upload=upload) if upload else rows))

    def by_rule(self, offers: OfferQuerySet, name: str, rule: int) -> OfferQuerySet:
        return (offers.filter(queued=False) if self.blind else offers).filter(rule=rule, decision=None)

    def by_closing(self, offers: OfferQuerySet, name: str, closed: bool) -> OfferQuerySet:
        return offers.filter(closed_at__isnull=not closed)

    def by_correctness(self, offers: OfferQuerySet, lookup: str, bound: float) -> OfferQuerySet:
        return (offers.filter(queued=False) if self.blind else offers).filter(**{lookup: bound})

    def by_percent(self, offers: OfferQuerySet, lookup: str, percent: float) -> OfferQuerySet:
        return self.by_correctness(offers, lookup, percent / 100)

    def by_code(self, offers: OfferQuerySet, name: str, code: str) -> OfferQuerySet:
        return offers.filter(**{name: active_catalogue().resolve(code) or code.upper()})

    def by_domain(self, offers: OfferQuerySet, name: str, domain: str) -> OfferQuerySet:
        return offers.filter(code__in=[code for code in active_catalogue().labels if code.startswith(domain.upper())])
