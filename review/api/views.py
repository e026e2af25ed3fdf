"""Claiming offers from the queue, and deciding them."""

from dataclasses import asdict
from typing import Any

from drf_spectacular.utils import OpenApiExample, extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from categorizer.explanations import explain
from review import same_title
from review.actions import flag, skip, undo
from review.api import serializers
from review.candidates import Selection, visible_correctness
from review.models import Lease
from review.queue import backlog, claim
from romulus.answers import SUGGESTIONS
from romulus.api.views import ApiView
from romulus.roles import Role


class ReviewView(ApiView):
    roles = (Role.ANNOTATOR,)


class Claim(ReviewView):
    @extend_schema(
        summary="Lease the next offers to review",
        description="Offers that are already leased to you come back first, unless you list them in `holding`.",
        request=serializers.ClaimSerializer,
        responses=serializers.ClaimedSerializer,
        examples=[OpenApiExample("The oldest", {"count": 1}, request_only=True)],
    )
    def post(self, request: Request) -> Response:
        wishes = self.body(serializers.ClaimSerializer)
        count, holding = wishes.pop("count"), wishes.pop("holding")
        selection = Selection(**wishes)
        leases = claim(self.person, selection, count, holding)
        rest = backlog(self.person, selection)._asdict() if len(leases) < count else None
        return Response({"offers": list(map(_show_lease, leases)), "backlog": rest})


class Decide(ReviewView):
    @extend_schema(
        summary="Decide an offer, and with it its reposts",
        request=serializers.DecisionSerializer,
        responses=serializers.ReceiptSerializer,
        examples=[OpenApiExample("One category", {"offer": 1, "codes": ["D1102"]}, request_only=True)],
    )
    def post(self, request: Request) -> Response:
        answer = self.body(serializers.DecisionSerializer)
        receipt, applied = same_title.decide(
            self.person, answer.pop("offer"), reach=answer.pop("same_title", None), **answer
        )
        return Response(receipt._asdict() | {"same_title": applied._asdict()})


class Skip(ReviewView):
    @extend_schema(
        summary="Leave an offer to colleagues",
        request=serializers.ActionSerializer,
        responses=serializers.UndoTokenSerializer,
    )
    def post(self, request: Request) -> Response:
        action = self.body(serializers.ActionSerializer)
        return Response({"token": skip(self.person, action.pop("offer"), **action)})


class Flag(ReviewView):
    @extend_schema(
        summary="Flag an offer for an admin",
        request=serializers.FlagSerializer,
        responses=serializers.UndoTokenSerializer,
    )
    def post(self, request: Request) -> Response:
        action = self.body(serializers.FlagSerializer)
        return Response({"token": flag(self.person, action.pop("offer"), **action)})


class Undo(ReviewView):
    @extend_schema(
        summary="Take back one of your decisions, skips or flags",
        request=serializers.UndoTokenSerializer,
        responses=serializers.UndoneSerializer,
    )
    def post(self, request: Request) -> Response:
        offer = undo(self.person, self.body(serializers.UndoTokenSerializer)["token"])
        return Response({"offer": offer and offer.pk})


def _show_lease(lease: Lease) -> dict[str, Any]:
    """No status, score or earlier decision: the offer may be an audit or a blind second review."""
    offer = lease.offer
    codes = [code for code, _ in offer.suggestions[:SUGGESTIONS]]
    return {
        "id": offer.pk,
        **offer.text._asdict(),
        "text_hash": offer.text_hash,
        "correctness": visible_correctness(offer),
        "suggestions": list(
            map(asdict, explain(offer.text, codes, group=offer.group, jobs=offer.suggested_jobs.split()))
        ),
        "lease_expires_at": lease.expires_at,
    }
