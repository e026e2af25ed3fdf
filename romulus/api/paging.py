"""Cursor paging by id, which costs the same on the last page as on the first."""

from django.utils.translation import gettext
from rest_framework.exceptions import NotFound, ValidationError
from rest_framework.pagination import Cursor, CursorPagination
from rest_framework.request import Request

PAGE_SIZE = 100
MAX_PAGE_SIZE = 1000


def bad_cursor() -> ValidationError:
    return ValidationError({"cursor": [gettext("Use a cursor exactly as it was given.")]})


class NewestFirst(CursorPagination):
    ordering = "-pk"
    page_size = PAGE_SIZE
    page_size_query_param = "limit"
    max_page_size = MAX_PAGE_SIZE

    def decode_cursor(self, request: Request) -> Cursor | None:
        try:
            cursor = super().decode_cursor(request)
            if cursor and cursor.position is not None:
                int(cursor.position)
        except (NotFound, ValueError):
            raise bad_cursor() from None
        return cursor


class OldestFirst(NewestFirst):
    ordering = "pk"
