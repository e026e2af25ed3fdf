"""A matching as a file to download."""

from django.http import StreamingHttpResponse
from django.utils.text import slugify

from matching.files.mappings import joined
from matching.models import Matching
from matching.results import refresh
from romulus.answers import ANSWER_COLUMNS, download, for_format

LISTS = ("other_codes", "other_labels")


def export_matching(matching: Matching, file_format: str) -> StreamingHttpResponse:
    name = "__".join(slugify(taxonomy.name) or "taxonomy" for taxonomy in (matching.source, matching.target))
    rows = for_format(refresh(matching.pk).rows(), file_format)
    if file_format != "jsonl":
        rows = (row | {column: joined(row[column]) for column in LISTS} for row in rows)
    return download(name, file_format, (*ANSWER_COLUMNS, *LISTS, "decided_by"), rows)
