"""The feed of changes, for an applicant-tracking system to poll."""

from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.utils.urls import replace_query_param

from offers.api.serializers import OfferSerializer, show_offer
from offers.feed import Position, changes_after
from offers.models import DeletedOffer, Offer
from ontology.catalogue import Catalogue, active_catalogue
from romulus.api.paging import MAX_PAGE_SIZE, PAGE_SIZE
from romulus.api.views import ApiView
from romulus.roles import Role


class ChangesQuery(serializers.Serializer):
    since = serializers.DateTimeField(required=False, help_text="Leave out what last changed before this time.")
    cursor = serializers.RegexField(r"^[0-9]{1,18}-[0-9]{1,18}$", default="0-0", help_text="From the previous answer.")
    limit = serializers.IntegerField(min_value=1, max_value=MAX_PAGE_SIZE, default=PAGE_SIZE)


class ChangeSerializer(serializers.Serializer):
    id = serializers.IntegerField()
    external_id = serializers.CharField()
    source = serializers.CharField()  # type: ignore[assignment]
    changed_at = serializers.DateTimeField()
    deleted = serializers.BooleanField()
    offer = OfferSerializer(allow_null=True, help_text="As it now stands; null once deleted.")


class ChangesSerializer(serializers.Serializer):
    results = ChangeSerializer(many=True)
    has_more = serializers.BooleanField(help_text="Whether to fetch `next` at once, rather than at the next poll.")
    cursor = serializers.CharField()
    next = serializers.URLField(help_text="Never null: keep it for the next poll.")


class Changes(ApiView):
    roles = (Role.RECRUITER,)

    @extend_schema(
        summary="Poll for new, changed, recalled and deleted offers",
        parameters=[ChangesQuery],
        responses=ChangesSerializer,
    )
    def get(self, request: Request) -> Response:
        query, catalogue = self.query(ChangesQuery), active_catalogue()
        start = Position(*map(int, query["cursor"].split("-")))
        found = changes_after(start, query["limit"], since=query.get("since"))
        cursor = "-".join(map(str, found.position))
        return Response(
            {
                "results": [_show_change(change, catalogue) for change in found.changes],
                "has_more": found.more,
                "cursor": cursor,
                "next": replace_query_param(request.build_absolute_uri(), "cursor", cursor),
            }
        )


def _show_change(change: Offer | DeletedOffer, catalogue: Catalogue) -> dict[str, Any]:
    offer = show_offer(change, catalogue) if isinstance(change, Offer) else None
    known = {name: getattr(change, name) for name in ("external_id", "source", "changed_at")}
    return {"id": change.pk, **known, "deleted": offer is None, "offer": offer}
