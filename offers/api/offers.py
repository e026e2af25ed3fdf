"""Storing, reading and deleting offers."""

from typing import Any

from django.core.exceptions import PermissionDenied
from django.utils.translation import gettext
from drf_spectacular.utils import OpenApiExample, extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from offers.api import serializers
from offers.api.serializers import show_offer
from offers.api.texts import EXAMPLE
from offers.deletion import delete_offers, may_delete
from offers.filters import OfferFilter, sees_routing
from offers.importing.batches import store_posted
from offers.importing.storing import Change, Incoming
from offers.models import Offer
from ontology.catalogue import active_catalogue
from romulus.api.views import ApiView
from romulus.roles import ANYONE, Role

NEW_OFFER = {"external_id": "0042", "source": "my-ats"} | EXAMPLE


class StoringView(ApiView):
    def store(self, offers: list[dict[str, Any]], *, urgent: bool) -> list[dict[str, Any]]:
        batch = [Incoming.of(offer["source"], offer["external_id"], offer["text"]) for offer in offers]
        stored, catalogue = store_posted(batch, self.person, urgent=urgent), active_catalogue()
        return [show_offer(offer, catalogue) | {"change": change} for offer, change in stored]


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
        [stored] = self.store([offer], urgent=offer["urgent"])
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
        if not may_delete(self.person, self.get_object().origin):
            raise PermissionDenied(gettext("Only an admin can delete what someone else imported."))
        delete_offers([pk])
        return Response(status=204)
