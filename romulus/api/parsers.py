"""Reads JSON bodies, up to a stated size."""

from collections.abc import Mapping
from typing import IO, Any

from django.utils.translation import gettext
from rest_framework.exceptions import ParseError
from rest_framework.parsers import JSONParser

from romulus.api.errors import refusal

MAX_JSON_MEGABYTES = 20


class BoundedJSONParser(JSONParser):
    def parse(
        self, stream: IO[Any], media_type: str | None = None, parser_context: Mapping[str, Any] | None = None
    ) -> Any:
        # Django reads no further than the announced length.
        if parser_context and int(parser_context["request"].META["CONTENT_LENGTH"]) > MAX_JSON_MEGABYTES * 2**20:
            raise refusal(413, gettext("A JSON body is at most %(limit)d MB.") % {"limit": MAX_JSON_MEGABYTES})
        try:
            return super().parse(stream, media_type, parser_context)
        except RecursionError:
            raise ParseError(gettext("The JSON is nested too deeply.")) from None
