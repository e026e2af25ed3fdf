"""Exports, streamed to the browser in the format that `?format=` names."""

from pathlib import PurePath

from django.core.exceptions import BadRequest
from django.http import HttpRequest, StreamingHttpResponse
from django.shortcuts import get_object_or_404

from offers.exports import export_offers, export_own_file, export_problems, export_validations, own_file_name
from offers.filters import OfferFilter
from offers.importing.sources import REJECTED_SUFFIX
from offers.models import Import, Offer
from romulus.answers import download
from romulus.errors import UserError
from romulus.roles import Role, role_required
from romulus.tables import CONTENT_TYPES


@role_required(Role.RECRUITER)
def offers(request: HttpRequest) -> StreamingHttpResponse:
    try:
        wanted = OfferFilter(request.GET, Offer.objects.all()).checked()
    except UserError as error:
        raise BadRequest(str(error)) from error
    return download("offers", _format(request), *export_offers(wanted, _format(request)))


@role_required(Role.ADMIN)
def validations(request: HttpRequest) -> StreamingHttpResponse:
    return download("validations", _format(request), *export_validations())


@role_required(Role.RECRUITER)
def own_file(request: HttpRequest, pk: int) -> StreamingHttpResponse:
    upload = get_object_or_404(Import, pk=pk)
    return download(own_file_name(upload), _format(request), *export_own_file(upload))


@role_required(Role.RECRUITER)
def rejected_rows(request: HttpRequest, pk: int) -> StreamingHttpResponse:
    upload = get_object_or_404(Import, pk=pk)
    return download(f"{PurePath(upload.name).stem}{REJECTED_SUFFIX}", _format(request), *export_problems(upload))


def _format(request: HttpRequest) -> str:
    if (file_format := request.GET.get("format", "csv")) not in CONTENT_TYPES:
        raise BadRequest(f"format must be one of: {', '.join(CONTENT_TYPES)}")
    return file_format
