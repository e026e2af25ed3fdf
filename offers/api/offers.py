"""Storing, reading and deleting offers."""

from operator import itemgetter
from typing import Any

from django.core.exceptions import PermissionDenied
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext
from drf_spectacular.utils import OpenApiExample, extend_schema
from rest_framework.exceptions import ValidationError
from rest_framework.request import Request
from rest_framework.response import Response

from offers.api import serializers
from offers.api.serializers import EXAMPLE, show_offer
from offers.decisions import known_codes
from offers.deletion import delete_offers, may_close, may_delete_offer
from offers.filters import OfferFilter, sees_routing
from offers.importing.batches import store_posted
from offers.importing.storing import Incoming
from offers.importing.verdicts import Verdict
from offers.models import Change, Offer
from offers.standing import set_closed
from ontology.catalogue import active_catalogue
from romulus.api.errors import ErrorSerializer
from romulus.api.views import ApiView
from romulus.roles import ANYONE, Role, has_role

NEW_OFFER = {"external_id": "0042", "source": "my-ats"} | EXAMPLE


class StoringView(ApiView):
    def store(self, offers: list[dict[str, Any]], *, urgent: bool, validated: bool) -> list[dict[str, Any]]:
        if validated and not has_role(self.person, Role.ADMIN):
            raise PermissionDenied(gettext("Only an admin can load validations."))
        if not validated and any(offer["codes"] for offer in offers):
            message = gettext("Leave them out or, as an admin, send `validated`: true to learn from them.")
            raise ValidationError({"codes": [message]})
        catalogue = active_catalogue()
        verdicts = [
            Verdict(tuple(known_codes(codes, catalogue)) or None, jobs=tuple(catalogue.jobs_meant(codes)))
            for codes in (offer["codes"] or () for offer in offers)
        ]
        batch = Incoming.of_all(list(map(itemgetter("source", "external_id", "text", "posted_on"), offers)))
        results = []
        stored = store_posted(batch, self.person, urgent=urgent, verdicts=verdicts)
        for (offer, change), verdict in zip(stored, verdicts, strict=True):
            shown = show_offer(offer, catalogue) | {"change": change, "warning": ""}
            if verdict.codes and verdict.codes != shown["validated_codes"]:
                shown["warning"] = gettext("Its codes were left out: another decision stands.")
            results.append(shown)
        return results


class Offers(StoringView):
    roles = {"GET": ANYONE, "POST": (Role.RECRUITER,)}
    queryset = Offer.objects.with_decision()
    filterset_class = OfferFilter

    @extend_schema(summary="List offers, newest first", responses=serializers.OfferSerializer(many=True))
    def get(self, request: Request) -> Response:
        page = self.paginate_queryset(self.filter_queryset(self.get_queryset())) or []
        catalogue, blind = active_catalogue(), not sees_routing(self.person)
        return self.get_paginated_response([show_offer(offer, catalogue, blind=blind) for offer in page])

    @extend_schema(
        summary="Store one offer, or update it",
        description="It is `pending` until a worker has scored it. Sending it again adds nothing.",
        request=serializers.OneNewOfferSerializer,
        responses={200: serializers.StoredOfferSerializer, 201: serializers.StoredOfferSerializer},
        examples=[OpenApiExample("An offer", NEW_OFFER, request_only=True)],
    )
    def post(self, request: Request) -> Response:
        offer = self.body(serializers.OneNewOfferSerializer)
        [stored] = self.store([offer], urgent=offer["urgent"], validated=offer["validated"])
        return Response(stored, 201 if stored["change"] == Change.CREATED else 200)


class OfferBatch(StoringView):
    roles = (Role.RECRUITER,)

    @extend_schema(
        summary="Store or update several offers: all of them, or none",
        request=serializers.NewOffersSerializer,
        responses=serializers.StoredOffersSerializer,
        examples=[OpenApiExample("Offers", {"offers": [NEW_OFFER]}, request_only=True)],
    )
    def post(self, request: Request) -> Response:
        return Response({"results": self.store(**self.body(serializers.NewOffersSerializer))})


class Closing(ApiView):
    roles = (Role.RECRUITER,)

    @extend_schema(
        summary="Close an offer by your own id: it leaves the queue, and keeps its answer",
        request=serializers.ClosingSerializer,
        responses={200: serializers.OfferSerializer, 404: ErrorSerializer},
    )
    def post(self, request: Request) -> Response:
        wanted = self.body(serializers.ClosingSerializer)
        offers = Offer.objects.filter(source=wanted["source"], external_id=wanted["external_id"])
        if not may_close(self.person, get_object_or_404(offers)):
            raise PermissionDenied(gettext("Only an admin can close what someone else imported."))
        set_closed(offers, wanted["closed"])
        return Response(show_offer(get_object_or_404(offers.with_decision()), active_catalogue()))


class OneOffer(ApiView):
    roles = {"GET": ANYONE, "DELETE": (Role.RECRUITER,)}
    queryset = Offer.objects.with_decision().with_text()

    @extend_schema(summary="Read an offer", responses=serializers.OfferWithTextSerializer)
    def get(self, request: Request, pk: int) -> Response:
        offer = self.get_object()
        return Response(
            show_offer(offer, active_catalogue(), blind=not sees_routing(self.person)) | offer.text._asdict()
        )

    @extend_schema(summary="Delete an offer, with its text and its decisions", responses={204: None})
    def delete(self, request: Request, pk: int) -> Response:
        if not may_delete_offer(self.person, self.get_object()):
            raise PermissionDenied(gettext("Only an admin can delete what someone else imported."))
        delete_offers([pk])
        return Response(status=204)
