"""Reads JSON bodies up to a stated size, and answers in JSON."""

from collections.abc import Iterable, Mapping
from typing import IO, Any

from django.utils.translation import gettext
from rest_framework.exceptions import ParseError
from rest_framework.negotiation import DefaultContentNegotiation
from rest_framework.parsers import JSONParser
from rest_framework.renderers import BaseRenderer
from rest_framework.request import Request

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


class IgnoreAccept(DefaultContentNegotiation):
    """A download names its format in the query, and an error is JSON whatever the client hoped for."""

    def select_renderer(
        self, request: Request, renderers: Iterable[BaseRenderer], format_suffix: str | None = None
    ) -> tuple[BaseRenderer, str]:
        renderer = next(iter(renderers))
        return renderer, renderer.media_type
