"""The reviewer screen: fed by the queue, or opened on one offer."""

from typing import Any

from django.http import HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, render
from django.urls import reverse
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.csrf import ensure_csrf_cookie
from django.views.decorators.http import require_safe
from rest_framework.serializers import Serializer

from offers.models import Offer
from review import bodies, cards, leases, queue
from review.activity import done_today
from review.backlog import COUNTED, backlog
from review.deferring import take_back_skips
from review.forms import SelectionForm
from review.selection import Selection
from romulus.outbox import outbox_view
from romulus.roles import Role, SignedInRequest, role_required


@require_safe
@role_required(Role.ANNOTATOR)
@ensure_csrf_cookie
def screen(request: SignedInRequest) -> HttpResponse:
    context = {"form": SelectionForm(request.GET), "today": done_today(request.user), "counted": COUNTED}
    return render(request, "review/queue.html", context)


@require_safe
@role_required(Role.ANNOTATOR)
@ensure_csrf_cookie
def offer(request: SignedInRequest, pk: int) -> HttpResponse:
    shown = get_object_or_404(Offer.objects.with_text(), pk=pk)
    back = request.GET.get("next", "")
    context = {
        "card": cards.opened_card(shown, request.user, also=request.GET.getlist("also")),
        "back": back if url_has_allowed_host_and_scheme(back, None) else reverse("offers:detail", args=[pk]),
    }
    return render(request, "review/offer.html", context)


@require_safe
@role_required(Role.ANNOTATOR)
def more(request: SignedInRequest) -> JsonResponse:
    pk = request.GET.get("offer", "")
    shown = get_object_or_404(Offer.objects.with_text(), pk=pk if pk.isdecimal() else 0)
    return JsonResponse(cards.longer_card(shown, request.GET.getlist("shown")))


@role_required(Role.ANNOTATOR)
@outbox_view(bodies.Claim)
def claim(request: SignedInRequest, count: int, holding: list[int], **chosen: Any) -> dict[str, Any]:
    selection = Selection(**chosen)
    offers = [lease.offer for lease in queue.claim(request.user, selection, count, holding)]
    return {
        "cards": [cards.queue_card(offer, outside_filters=not selection.includes(offer)) for offer in offers],
        "backlog": backlog(request.user, selection)._asdict(),
    }


@role_required(Role.ANNOTATOR)
@outbox_view(bodies.Renewal)
def renew(request: SignedInRequest, holding: list[int], leaving: bool) -> dict[str, Any]:
    leases.renew(request.user, holding, leases.GRACE_TIME if leaving else leases.LEASE_TIME)
    return {}


@role_required(Role.ANNOTATOR)
@outbox_view(Serializer)
def unskip(request: SignedInRequest) -> dict[str, Any]:
    take_back_skips(request.user)
    return {}
