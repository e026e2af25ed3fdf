"""The reviewer screen, fed by the queue or opened on one offer, and what its scripts post."""

from typing import Any
from uuid import UUID

from django.db import transaction
from django.http import HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, render
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.translation import gettext, ngettext
from django.views.decorators.csrf import ensure_csrf_cookie
from django.views.decorators.http import require_safe
from django.views.decorators.vary import vary_on_headers
from rest_framework import serializers

from categorizer.rule_files import in_background
from categorizer.rules import Refiled
from offers.models import Offer
from review import actions, cards, leases, queue, same_title
from review.activity import done_today
from review.bulk import BATCH
from review.candidates import Order, Selection
from review.forms import SelectionForm
from romulus.api.serializers import IdField
from romulus.errors import Conflict
from romulus.outbox import GRACE_TIME, outbox_view, tab_of
from romulus.roles import Role, SignedInRequest, role_required
from romulus.templatetags.romulus import chance

MAX_HELD = 1000


class RenewalSerializer(serializers.Serializer):
    holding = serializers.ListField(child=IdField(), max_length=MAX_HELD)
    leaving = serializers.BooleanField(default=False)


class ClaimSerializer(serializers.Serializer):
    holding = serializers.ListField(child=IdField(), max_length=MAX_HELD)
    count = serializers.IntegerField(min_value=0, max_value=2)
    order = serializers.ChoiceField(Order.values, default=Order.OLDEST)
    origin = IdField(allow_null=True)
    domain = serializers.CharField(max_length=3, allow_blank=True)


class ActionSerializer(serializers.Serializer):
    token = serializers.UUIDField()
    offer = IdField()


class ReachSerializer(serializers.Serializer):
    keep = serializers.BooleanField()
    own_source = serializers.BooleanField()
    last = IdField(allow_null=True)


class AnswerSerializer(ActionSerializer):
    reach = ReachSerializer(allow_null=True, default=None)
    codes = serializers.ListField(child=serializers.CharField(), max_length=10)
    jobs = serializers.ListField(child=serializers.CharField(), max_length=10, default=list)
    text_hash = serializers.CharField()
    seconds = serializers.FloatField(min_value=0, max_value=10**9)
    replaces = IdField(allow_null=True)
    revises = IdField(allow_null=True, required=False)


class FlagSerializer(ActionSerializer):
    comment = serializers.CharField()


class UndoSerializer(serializers.Serializer):
    undone = serializers.ListField(child=serializers.UUIDField(), max_length=BATCH)
    offer = IdField(required=False)


@require_safe
@role_required(Role.ANNOTATOR)
@ensure_csrf_cookie
def screen(request: SignedInRequest) -> HttpResponse:
    context = {"form": SelectionForm(request.GET), "today": done_today(request.user), "counted": queue.COUNTED}
    return render(request, "review/queue.html", context)


@require_safe
@role_required(Role.ANNOTATOR)
@ensure_csrf_cookie
@vary_on_headers("Accept")
def offer(request: SignedInRequest, pk: int) -> HttpResponse:
    """The page or, for its script after a refusal or an undo, the card as it now stands."""
    shown = get_object_or_404(Offer.objects.with_text(), pk=pk)
    card = cards.opened_card(shown, request.user, also=request.GET.getlist("also"), own_answer="own" in request.GET)
    if not request.accepts("text/html"):
        return JsonResponse(card)
    back = request.GET.get("next", "")
    context = {
        "card": card,
        "back": back if url_has_allowed_host_and_scheme(back, None) else reverse("offers:detail", args=[pk]),
    }
    return render(request, "review/offer.html", context)


@require_safe
@role_required(Role.ANNOTATOR)
def more(request: SignedInRequest) -> JsonResponse:
    return JsonResponse(cards.longer_card(_asked_about(request), request.GET.getlist("shown")))


@require_safe
@role_required(Role.ANNOTATOR)
def others(request: SignedInRequest) -> JsonResponse:
    return JsonResponse({"html": render_to_string("review/same_title.html", same_title.preview(_asked_about(request)))})


@role_required(Role.ANNOTATOR)
@outbox_view(ClaimSerializer)
def claim(request: SignedInRequest, count: int, holding: list[int], **chosen: Any) -> dict[str, Any]:
    selection, tab = Selection(**chosen), tab_of(request)
    offers = [lease.offer for lease in queue.claim(request.user, selection, count, holding, tab)]
    return {
        "cards": [cards.queue_card(offer, outside_filters=not selection.includes(offer)) for offer in offers],
        "backlog": queue.backlog(request.user, selection, tab)._asdict(),
    }


@role_required(Role.ANNOTATOR)
@outbox_view(RenewalSerializer)
def renew(request: SignedInRequest, holding: list[int], leaving: bool) -> dict[str, Any]:
    held = queue.hold(request.user, holding, tab_of(request))
    if leaving:
        leases.renew(request.user, held, GRACE_TIME)
    return {"held": held}


@role_required(Role.ANNOTATOR)
@outbox_view(serializers.Serializer)
def unskip(request: SignedInRequest) -> dict[str, Any]:
    actions.take_back_skips(request.user)
    return {}


@role_required(Role.ANNOTATOR)
@outbox_view(AnswerSerializer)
def decide(request: SignedInRequest, offer: int, codes: list[str], **details: Any) -> dict[str, Any]:
    receipt, applied = same_title.decide(request.user, offer, codes, **details)
    result, notes = _in_words(applied)
    if receipt.second_opinion:
        result, notes = gettext("Kept as a second review"), [gettext("A colleague’s decision stands")]
    if receipt.correctness is not None:
        notes.append(gettext("Ĉ was %(figure)s") % {"figure": chance(receipt.correctness)})
    remarks = [applied.refusal] if applied.refusal else []
    return {"result": result, "note": " · ".join(notes), "remarks": remarks, "today": done_today(request.user)}


@role_required(Role.ANNOTATOR)
@outbox_view(ActionSerializer)
def skip(request: SignedInRequest, offer: int, token: UUID) -> dict[str, Any]:
    actions.skip(request.user, offer, token=token)
    return {"result": gettext("Skipped")}


@role_required(Role.ANNOTATOR)
@outbox_view(FlagSerializer)
def flag(request: SignedInRequest, offer: int, comment: str, token: UUID) -> dict[str, Any]:
    actions.flag(request.user, offer, comment, token=token)
    return {"result": gettext("Flagged for an admin")}


@role_required(Role.ANNOTATOR)
@outbox_view(UndoSerializer)
def undo(request: SignedInRequest, undone: list[UUID], offer: int | None = None) -> dict[str, Any]:
    """`held` says whether the offer may come back on the screen."""
    if offer and not Offer.objects.filter(pk=offer).exists():
        raise Conflict(gettext("This offer has been deleted."))
    with transaction.atomic():
        back = actions.withdraw_rules(request.user, undone)
        for reason in actions.undo_each(request.user, undone).refusals.values():
            raise Conflict(reason)
    held = queue.hold(request.user, [offer] if offer else [], tab_of(request))
    # Any page may have sent this, from the outbox. A screen that does show the offer renews its lease.
    leases.renew(request.user, held, GRACE_TIME)
    return {"result": gettext("Undone"), "note": _what_came_back(back), "held": held, "today": done_today(request.user)}


def _asked_about(request: SignedInRequest) -> Offer:
    pk = request.GET.get("offer", "")
    return get_object_or_404(Offer.objects.with_text(), pk=pk if pk.isdecimal() else 0)


def _in_words(applied: same_title.Applied) -> tuple[str, list[str]]:
    more = ngettext("Saved, with %(count)d more offer", "Saved, with %(count)d more offers", applied.filed)
    left = ngettext("%(count)d stays in the queue", "%(count)d stay in the queue", applied.left)
    notes = [gettext("Kept as rule %(number)d") % {"number": applied.rule}] if applied.rule else []
    notes += [left % {"count": applied.left}] if applied.left else []
    return more % {"count": applied.filed} if applied.filed else gettext("Saved"), notes


def _what_came_back(back: Refiled | None) -> str:
    if not back or not back.queued:
        return gettext("Its rule is withdrawn") if back else ""
    said = ngettext(
        "%(count)d other offer is back in the queue", "%(count)d other offers are back in the queue", back.queued
    )
    return " · ".join(filter(None, [said % {"count": back.queued}, in_background(back.pending)]))
