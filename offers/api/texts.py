"""An offer's text as it is posted."""

from typing import Any

from django.utils.translation import gettext
from rest_framework import serializers

from offers.reading import clean_text
from offers.reading.offer_file import FIELD_CHARACTERS, TITLE_CHARACTERS
from offers.records import OFFER_FIELDS
from romulus.api.serializers import RawTextField

MAX_BATCH = 1000
EXAMPLE = {"title": "Boulanger H/F", "description": "Vous pétrissez, façonnez et cuisez le pain."}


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
