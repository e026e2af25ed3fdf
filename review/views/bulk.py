"""The bulk view."""

from typing import Any
from uuid import UUID

from django.http import HttpResponse
from django.shortcuts import render
from django.template.loader import render_to_string
from django.utils.translation import ngettext
from django.views.decorators.csrf import ensure_csrf_cookie
from django.views.decorators.http import require_safe
from rest_framework import serializers

from ontology.catalogue import active_catalogue
from ontology.outline import definitions
from review import bulk, leases
from review.forms import SelectionForm
from romulus.api.serializers import IdField
from romulus.outbox import outbox_view, tab_of
from romulus.roles import Role, SignedInRequest, role_required

LISTED_CATEGORIES = 40


class CategorySerializer(serializers.Serializer):
    code = serializers.CharField(allow_blank=True)


class TickSerializer(serializers.Serializer):
    offer = IdField()
    text_hash = serializers.CharField()
    ticked = serializers.BooleanField()


class BatchSerializer(serializers.Serializer):
    token = serializers.UUIDField()
    code = serializers.CharField()
    ticks = serializers.ListField(child=TickSerializer(), min_length=1, max_length=bulk.BATCH)
    seconds = serializers.FloatField(min_value=0, max_value=10**9)


class UndoSerializer(serializers.Serializer):
    batch = serializers.UUIDField()
    offers = serializers.ListField(child=IdField(), max_length=bulk.BATCH)


@require_safe
@role_required(Role.ANNOTATOR)
@ensure_csrf_cookie
def page(request: SignedInRequest) -> HttpResponse:
    return render(request, "review/bulk.html", {"form": SelectionForm(request.GET)})


@role_required(Role.ANNOTATOR)
@outbox_view(CategorySerializer)
def batch(request: SignedInRequest, code: str) -> dict[str, Any]:
    """Lease offers of the chosen category or, when it has none left, of the largest that has."""
    tab = tab_of(request)
    leases.release_all(request.user, tab)
    catalogue, selection = active_catalogue(), SelectionForm(request.GET).selection
    counts = {c: count for c, count in bulk.largest_categories(request.user, selection) if c in catalogue.labels}
    listed = list(counts)[:LISTED_CATEGORIES]
    batches = ((c, bulk.claim_batch(request.user, selection, c, tab)) for c in [code, *listed] if c in counts)
    shown, offers = next((found for found in batches if found[1]), ("", []))
    context = {
        "categories": [(other, catalogue.labels[other], counts[other]) for other in listed],
        "code": shown,
        "label": catalogue.labels.get(shown),
        "definition": definitions(catalogue).get(shown),
        "offers": [(offer, None if catalogue.fine else offer.job_fields(catalogue)) for offer in offers],
    }
    return {"html": render_to_string("review/batch.html", context)}


@role_required(Role.ANNOTATOR)
@outbox_view(BatchSerializer)
def confirm(request: SignedInRequest, **sent: Any) -> dict[str, Any]:
    done = bulk.confirm(request.user, **sent)
    said = ngettext("%(count)d offer confirmed as %(code)s", "%(count)d offers confirmed as %(code)s", done.confirmed)
    result = said % {"count": done.confirmed, "code": sent["code"]}
    return {"result": result, "note": result, "tokens": done.tokens, "refusals": done.refusals}


@role_required(Role.ANNOTATOR)
@outbox_view(UndoSerializer)
def undo(request: SignedInRequest, batch: UUID, offers: list[int]) -> dict[str, Any]:
    count, refusals = bulk.undo_batch(request.user, batch, offers)
    said = ngettext("%(count)d confirmation undone", "%(count)d confirmations undone", count)
    return {"result": said % {"count": count}, "refusals": refusals}
