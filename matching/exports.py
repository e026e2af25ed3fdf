"""A matching as a file to download."""

from django.http import StreamingHttpResponse
from django.utils.text import slugify

from matching.models import Matching
from matching.proposals import refresh
from romulus.answers import ANSWER_COLUMNS, download, for_format


def export_matching(matching: Matching, file_format: str) -> StreamingHttpResponse:
    name = "__".join(slugify(taxonomy.name) or "taxonomy" for taxonomy in (matching.source, matching.target))
    return download(name, file_format, ANSWER_COLUMNS, for_format(refresh(matching.pk).rows(), file_format))
