"""Exports, in the format that `?format=` names. A large workbook is prepared first, on a page of its own."""

from django.core.exceptions import BadRequest
from django.http import HttpResponse, HttpResponseBase, StreamingHttpResponse
from django.shortcuts import redirect, render

from offers.downloads import Download, Subject, find_prepared, send_prepared
from romulus.errors import UserError
from romulus.roles import Role, SignedInRequest, role_required
from romulus.tables import CONTENT_TYPES


@role_required(Role.RECRUITER)
def offers(request: SignedInRequest) -> HttpResponseBase:
    try:
        return _answer(request, "offers")
    except UserError as error:
        raise BadRequest(str(error)) from error


@role_required(Role.ADMIN)
def validations(request: SignedInRequest) -> HttpResponseBase:
    return _answer(request, "validations")


@role_required(Role.RECRUITER)
def own_file(request: SignedInRequest, pk: int) -> HttpResponseBase:
    return _answer(request, "own_file", pk)


@role_required(Role.RECRUITER)
def rejected_rows(request: SignedInRequest, pk: int) -> HttpResponseBase:
    return _answer(request, "rejected_rows", pk)


@role_required(Role.RECRUITER)
def prepared(request: SignedInRequest, pk: int) -> HttpResponse:
    return render(request, "offers/prepared.html", {"run": find_prepared(request.user, pk)})


@role_required(Role.RECRUITER)
def prepared_file(request: SignedInRequest, pk: int) -> StreamingHttpResponse:
    return send_prepared(find_prepared(request.user, pk))


def _answer(request: SignedInRequest, subject: Subject, upload: int | None = None) -> HttpResponseBase:
    if (file_format := request.GET.get("format", "csv")) not in CONTENT_TYPES:
        raise BadRequest(f"format must be one of: {', '.join(CONTENT_TYPES)}")
    wanted = Download(subject, file_format, request.GET.urlencode(), upload)
    return redirect("offers:prepared", wanted.prepare(request.user).pk) if wanted.would_stall else wanted.stream()
