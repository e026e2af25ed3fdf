"""Offers as the API takes and shows them."""

from typing import Any

from django.utils.translation import gettext
from rest_framework import serializers

from offers.models import Change, Offer
from offers.models.decision import MAX_CODES
from offers.reading import clean_text
from offers.reading.offer_file import FIELD_CHARACTERS, ID_CHARACTERS, TITLE_CHARACTERS
from offers.records import OFFER_FIELDS
from ontology.catalogue import Catalogue
from romulus.answers import SUGGESTIONS
from romulus.api.serializers import RawTextField

MAX_BATCH = 1000
EXAMPLE = {"title": "Boulanger H/F", "description": "Vous pétrissez, façonnez et cuisez le pain."}
# What would tell an audit from any other offer in the queue.
HIDDEN_FROM_ANNOTATORS: dict[str, Any] = {
    "status": Offer.Status.REVIEW.value,
    "correctness": None,
    "threshold": None,
    "model": None,
    "suggestions": [],
    "recalled": False,
    "rule": None,
}


class OfferTextSerializer(serializers.Serializer):
    """A title or a description is enough. HTML becomes text."""

    title = RawTextField(max_length=TITLE_CHARACTERS)
    description = RawTextField(max_length=FIELD_CHARACTERS)
    profile = RawTextField(max_length=FIELD_CHARACTERS)
    company_description = RawTextField(max_length=FIELD_CHARACTERS)

    def validate(self, given: dict[str, Any]) -> dict[str, Any]:
        text = clean_text({field: [given.pop(field, None) or ""] for field in OFFER_FIELDS})
        if not text.title and not text.description:
            raise serializers.ValidationError(gettext("An offer needs a title or a description."))
        return given | {"text": text}


class NewOfferSerializer(OfferTextSerializer):
    external_id = serializers.CharField(
        max_length=ID_CHARACTERS, allow_blank=True, default="", help_text="Your id; by default, a hash of the text."
    )
    source = serializers.CharField(  # type: ignore[assignment]
        max_length=100, allow_blank=True, default="", help_text="External ids are unique within a source."
    )
    posted_on = serializers.DateField(allow_null=True, default=None, help_text="When the offer was published.")
    codes = serializers.ListField(
        child=serializers.CharField(max_length=20),
        max_length=MAX_CODES,
        allow_null=True,
        default=None,
        help_text="Its categories, the primary first. They need `validated`.",
    )

    def to_internal_value(self, data: Any) -> Any:
        # Ignoring it would store the offer again each time its text changed.
        if isinstance(data, dict) and "id" in data and "external_id" not in data:
            raise serializers.ValidationError({"id": [gettext("Send your own id as external_id.")]})
        return super().to_internal_value(data)


class StoringSerializer(serializers.Serializer):
    urgent = serializers.BooleanField(default=False, help_text="Reviewed before the others.")
    validated = serializers.BooleanField(default=False, help_text="`codes` become validations. For admins.")


class OneNewOfferSerializer(StoringSerializer, NewOfferSerializer):
    pass


class NewOffersSerializer(StoringSerializer):
    offers = serializers.ListField(child=NewOfferSerializer(), min_length=1, max_length=MAX_BATCH)


class ClosingSerializer(serializers.Serializer):
    source = serializers.CharField(max_length=100, allow_blank=True, default="")  # type: ignore[assignment]
    external_id = serializers.CharField(max_length=ID_CHARACTERS)
    closed = serializers.BooleanField(default=True, help_text="False opens it again.")


class SuggestionSerializer(serializers.Serializer):
    code = serializers.CharField()
    label = serializers.CharField()  # type: ignore[assignment]
    score = serializers.FloatField(help_text="Orders the suggestions; it is not a probability.")


class JobFieldsSerializer(serializers.Serializer):
    rome4_code = serializers.CharField(allow_null=True, help_text="The ROME 4.0 job within `code`; null in ROME v3.")
    rome4_label = serializers.CharField(allow_null=True)
    parent_code = serializers.CharField(allow_null=True, help_text="The family that `rome4_code` folds onto.")
    job_title_code = serializers.CharField(allow_null=True, help_text="The OGR code; null in the starter ontology.")
    job_title = serializers.CharField(allow_null=True, help_text="The job's closest title (appellation).")


class OfferSerializer(JobFieldsSerializer):
    """Describes what `show_offer` returns."""

    id = serializers.IntegerField()
    external_id = serializers.CharField()
    source = serializers.CharField()  # type: ignore[assignment]
    origin = serializers.IntegerField(allow_null=True, help_text="The earliest import that holds it.")
    title = serializers.CharField()
    status = serializers.ChoiceField(
        Offer.Status.values, help_text="Rely on `code` when this is `auto` or `validated`."
    )
    code = serializers.CharField(allow_null=True, help_text="A person's or a rule's, or else the first suggestion.")
    label = serializers.CharField(allow_null=True)  # type: ignore[assignment]
    correctness = serializers.FloatField(allow_null=True, help_text="Ĉ: the chance that the first suggestion is right.")
    threshold = serializers.FloatField(allow_null=True, help_text="The one that Ĉ passed, if it did.")
    model = serializers.IntegerField(allow_null=True)
    suggestions = SuggestionSerializer(many=True)
    rule = serializers.IntegerField(allow_null=True, help_text="The title rule that gave `code`, if one did.")
    validated_codes = serializers.ListField(child=serializers.CharField())
    decision_id = serializers.IntegerField(allow_null=True)
    decided_by = serializers.CharField(allow_null=True)
    decided_at = serializers.DateTimeField(allow_null=True)
    recalled = serializers.BooleanField(help_text="An admin withdrew its automatic assignment.")
    text_changed = serializers.BooleanField(help_text="Since a person decided it, so it is to be reviewed again.")
    urgent = serializers.BooleanField()
    posted_on = serializers.DateField(allow_null=True)
    closed = serializers.BooleanField(help_text="It has left the queue, whatever its status.")
    error = serializers.CharField()
    created_at = serializers.DateTimeField()
    changed_at = serializers.DateTimeField()


class OfferWithTextSerializer(OfferSerializer):
    description = serializers.CharField()
    profile = serializers.CharField()
    company_description = serializers.CharField()


class StoredOfferSerializer(OfferSerializer):
    change = serializers.ChoiceField([change.value for change in Change])
    warning = serializers.CharField(help_text="Why the `codes` that were sent do not stand; usually empty.")


class StoredOffersSerializer(serializers.Serializer):
    results = StoredOfferSerializer(many=True)


def show_offer(offer: Offer, catalogue: Catalogue, *, blind: bool = False) -> dict[str, Any]:
    decision = offer.answer
    copied = ("id", "external_id", "source", "title", "status", "correctness", "threshold", "recalled", "text_changed")
    shown = {name: getattr(offer, name) for name in (*copied, "urgent", "error", "created_at", "changed_at")} | {
        "origin": offer.origin_id,
        "posted_on": offer.posted_on,
        "closed": offer.closed_at is not None,
        "code": offer.code or None,
        "label": offer.label or None,
        **offer.job_fields(catalogue),
        "model": offer.model_version,
        "suggestions": [
            {"code": code, "label": catalogue.labels.get(code, ""), "score": score}
            for code, score in offer.suggestions[:SUGGESTIONS]
        ],
        "validated_codes": decision.codes_in(catalogue) if decision else [],
        "rule": None if offer.decision_id else offer.rule_id,
        "decision_id": offer.decision_id,
        "decided_by": decision and decision.decided_by,
        "decided_at": decision and decision.created_at,
    }
    return shown | HIDDEN_FROM_ANNOTATORS if blind and offer.queued else shown
