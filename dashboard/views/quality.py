"""The quality tab: can Ĉ be believed, and where does the model go wrong."""

from typing import Any

from django.http import HttpResponse
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from dashboard.snapshots import read, stale_since
from dashboard.views.pages import admin_view, render_tab
from offers.models import Offer
from ontology.catalogue import Catalogue, catalogue_of
from romulus.roles import SignedInRequest

LEVEL_NAMES = {
    "grand_domain": _("Grand domain"),
    "professional_domain": _("Professional domain"),
    "category": _("Category"),
    "listed": _("Category among the five suggestions"),
}


@admin_view
def charts(request: SignedInRequest) -> HttpResponse:
    reading = read("quality")
    report, catalogue = reading.content, catalogue_of(reading.content["edition"])
    domains = {code: f"{code} · {label}" for code, label in catalogue.domains.items()} | {"": gettext("No category")}
    context = {
        "report": report,
        "levels": [row | {"label": LEVEL_NAMES[row["name"]]} for row in report["levels"]],
        "domains": [row | {"label": domains.get(row["name"], row["name"])} for row in report["domains"]],
        "sources": [row | {"label": row["name"] or gettext("No source")} for row in report["sources"]],
        "confusions": [_labelled(pair, catalogue) for pair in report["confusions"]],
        "stale_since": stale_since(reading),
    }
    return render_tab(request, "quality", "quality", context)


@admin_view
def confusion(request: SignedInRequest, code: str, suggested: str) -> HttpResponse:
    """Not a filter on the list of offers, which holds each offer's answer on arrival rather than this version's."""
    report = read("quality").content
    matching = (pair for pair in report["confusions"] if (pair["code"], pair["suggested"]) == (code, suggested))
    pair: dict[str, Any] = next(matching, {"code": code, "suggested": suggested, "size": 0, "offers": []})
    context = {
        "pair": _labelled(pair, catalogue_of(report["edition"])),
        "offers": Offer.objects.filter(pk__in=pair["offers"]).order_by("-pk"),
    }
    return render_tab(request, "quality", "confusion", context)


def _labelled(pair: dict[str, Any], catalogue: Catalogue) -> dict[str, Any]:
    return pair | {f"{side}_label": catalogue.labels.get(pair[side], "") for side in ("code", "suggested")}
