"""The offer list, an offer's page, and its deletion."""

from typing import Any

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.db.models import Q
from django.http import HttpResponse, QueryDict
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _

from offers.deletion import delete_offers, may_delete_offer
from offers.filters import OfferFilter, sees_routing
from offers.forms import FIELD_LABELS
from offers.models import Decision, Import, Offer, OfferQuerySet
from ontology.catalogue import active_catalogue
from ontology.providers import crosswalks
from romulus.roles import Role, SignedInRequest, role_required

PER_PAGE = 50
# Counting further would mean reading most of a large table.
COUNTED = 1000
LISTED_IMPORTS = 100
LISTED_REPOSTS = 10
RARER_FILTERS = (
    "code",
    "suggested_code",
    "source",
    "model_version",
    "rule",
    "min_percent",
    "max_percent",
    "text_changed",
    "closed",
    "external_id",
    "change",
)


@role_required(*Role)
def offer_list(request: SignedInRequest) -> HttpResponse:
    catalogue = active_catalogue()
    wanted = OfferFilter(request.GET, Offer.objects.all(), request=request)
    offers = wanted.qs if wanted.is_valid() else Offer.objects.none()
    origin = wanted.form.cleaned_data.get("origin")
    imports = (
        Import.objects.filter(Q(created__gt=0) | Q(updated__gt=0) | Q(unchanged__gt=0))
        .order_by("-pk")
        .values_list("pk", "name")
    )
    context = {
        "form": wanted.form,
        "rarer": [wanted.form[name] for name in RARER_FILTERS],
        "rarer_used": any(request.GET.get(name) for name in RARER_FILTERS),
        "domains": sorted(catalogue.domains.items()),
        "imports": dict([*imports[:LISTED_IMPORTS], *(imports.filter(pk=origin) if origin else ())]),
        "origin": origin,
        "counted": COUNTED,
        "crosswalks": crosswalks(),
        "sees_routing": sees_routing(request.user),
    }
    page = _page(offers, request.GET)
    page["rows"] = [(offer, None if catalogue.fine else offer.job_fields(catalogue)) for offer in page["offers"]]
    return render(request, "offers/offer_list.html", context | page)


@role_required(*Role)
def offer_detail(request: SignedInRequest, pk: int) -> HttpResponse:
    offer = get_object_or_404(Offer.objects.with_text().select_related("origin", "decision__user"), pk=pk)
    catalogue = active_catalogue()
    history = offer.decisions.exclude(kind=Decision.Kind.UNDO).select_related("user").defer("judged")
    decision = offer.decision
    context = {
        "offer": offer,
        "hidden": offer.queued and not sees_routing(request.user),
        "sections": _sections(offer.text._asdict(), skip="title"),
        "judged": _sections(decision.text._asdict()) if decision and offer.text_changed else [],
        "domain": catalogue.domain_of(offer.code),
        "job": offer.job_fields(catalogue),
        "fine": catalogue.fine,
        "linked": offer.code in catalogue.labels,
        "other_codes": [
            (code, catalogue.labels[code]) for code in (offer.answer.codes_in(catalogue)[1:] if offer.answer else ())
        ],
        "suggestions": [(code, catalogue.labels.get(code, "")) for code, _score in offer.suggestions[:5]],
        "history": history.order_by("-pk")[:20],
        "reposts": Offer.objects.filter(group=offer.group)
        .exclude(pk=pk)
        .only("source", "external_id")[:LISTED_REPOSTS],
        "imports": _imports_holding(offer),
        "may_delete": may_delete_offer(request.user, offer),
    }
    return render(request, "offers/offer_detail.html", context)


@role_required(Role.RECRUITER)
def offer_deletion(request: SignedInRequest, pk: int) -> HttpResponse:
    offer = get_object_or_404(Offer, pk=pk)
    if not may_delete_offer(request.user, offer):
        raise PermissionDenied
    if request.method == "POST":
        delete_offers([pk])
        messages.success(request, _("The offer was deleted."))
        return redirect("offers:list")
    return render(request, "offers/offer_delete.html", {"offer": offer, "imports": _imports_holding(offer)})


def _imports_holding(offer: Offer) -> list[Import]:
    return list(Import.objects.filter(pk__in=offer.rows.values("upload")).only("name").order_by("-pk"))


def _sections(text: dict[str, str], skip: str = "") -> list[tuple[Any, str]]:
    return [(FIELD_LABELS[field], content) for field, content in text.items() if content and field != skip]


def _page(offers: OfferQuerySet, query: QueryDict) -> dict[str, Any]:
    """Newest first. Pages are anchored on an id, so the thousandth costs what the first does."""
    before, after = _anchor(query, "before"), _anchor(query, "after")
    if after:
        ids = list(offers.filter(pk__gt=after).order_by("pk").values_list("pk", flat=True)[: COUNTED + 1])
    else:
        older = offers.filter(pk__lt=before) if before else offers
        ids = list(older.order_by("-pk").values_list("pk", flat=True)[: COUNTED + 1])
    shown, more = sorted(ids[:PER_PAGE], reverse=True), len(ids) > PER_PAGE
    return {
        "offers": Offer.objects.filter(pk__in=shown).with_decision().defer("suggestions").order_by("-pk"),
        "count": None if before or after else len(ids),
        "newer": shown[0] if shown and (more if after else before) else None,
        "older": shown[-1] if shown and (after or more) else None,
    }


def _anchor(query: QueryDict, name: str) -> int | None:
    value = query.get(name, "")
    return int(value) if value.isdecimal() and len(value) < 18 else None
