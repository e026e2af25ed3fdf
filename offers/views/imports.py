"""The pages of an import, in order: the upload, the preview of its columns, its progress and outcome, its deletion."""

from typing import IO, Any

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.core.paginator import Paginator
from django.db.models import Count, Q
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRedirect

from offers.deletion import consequences, delete_import, may_delete
from offers.forms import FIELD_LABELS, ColumnsForm, ReadingForm, UploadForm
from offers.importing.sources import first_records, forecast, same_file, source_for, source_name
from offers.importing.uploads import create_draft, may_retry, read_offers, retry, start_import, stored_file
from offers.importing.verdicts import is_own_export
from offers.models import Change, Import, Offer, held_by
from offers.reading import OfferFile, Rejection
from ontology.providers import crosswalks
from romulus.errors import UserError
from romulus.roles import Role, SignedInRequest, has_role, role_required

IMPORTS_PER_PAGE = 25
PREVIEW_ROWS = 5
LISTED_ROWS = 20


@role_required(Role.RECRUITER)
def import_list(request: SignedInRequest) -> HttpResponse:
    form = UploadForm(request.POST, request.FILES) if request.method == "POST" else UploadForm()
    if form.is_valid():
        file = form.cleaned_data["file"]
        try:
            return redirect("offers:columns", create_draft(file.file, file.name, request.user).pk)
        except UserError as error:
            form.add_error("file", str(error))
    imports = Import.objects.select_related("created_by", "run").order_by("-pk")
    page = Paginator(imports, IMPORTS_PER_PAGE).get_page(request.GET.get("page"))
    return render(request, "offers/import_list.html", {"form": form, "page": page})


@role_required(Role.RECRUITER)
def choose_columns(request: SignedInRequest, pk: int) -> HttpResponse:
    """A change of column posts here through htmx to refresh the preview; the button starts the import."""
    upload = get_object_or_404(Import, pk=pk)
    if upload.status != Import.Status.DRAFT:
        return redirect("offers:import", pk)
    if not may_delete(request.user, upload):
        raise PermissionDenied
    with stored_file(upload, preview=True) as file:
        reading = ReadingForm(request.POST or None, label_suffix="")
        try:
            offer_file = _open(file, reading)
        except UserError as error:  # the upload was cut short
            return render(request, "offers/import_delete.html", {"upload": upload, "problem": error})
        form = ColumnsForm(offer_file, request.POST or None, admin=has_role(request.user, Role.ADMIN))
        earlier, problem = same_file(upload), ""
        if form.is_valid():
            try:
                offer_file.choose(form.chosen())
                if form.cleaned_data.get("validated") and not offer_file.mapping["codes"]:
                    problem = _("Which column holds the ROME codes? Choose one, or do not learn from this file.")
                elif offer_file.is_recognised and reading.is_valid() and "HX-Request" not in request.headers:
                    upload.replaces = earlier if form.cleaned_data["replace"] else None
                    upload.header_row, upload.date_order = (
                        reading.cleaned_data[n] for n in ("header_row", "date_order")
                    )
                    _start(upload, offer_file, form, request)
                    return redirect("offers:import", pk)
            except UserError as error:
                problem = str(error)
        records = [offer_file.read(row) for row in offer_file.table.sample[:PREVIEW_ROWS]]
        context = {
            "upload": upload,
            "form": form,
            "reading": reading,
            "problem": problem,
            "file": offer_file,
            "preview": [(record, isinstance(record, Rejection)) for record in records],
            "earlier": earlier,
            "may_replace": may_delete(request.user, earlier),
        }
        return render(request, "offers/columns.html", context | _outlook(upload, offer_file, form))


@role_required(Role.RECRUITER)
def import_detail(request: SignedInRequest, pk: int) -> HttpResponse:
    if "HX-Request" in request.headers and not Import.objects.filter(pk=pk).exists():
        return HttpResponseClientRedirect(redirect("offers:imports").url)
    upload = get_object_or_404(Import.objects.select_related("run", "created_by"), pk=pk)
    if upload.status == Import.Status.DRAFT:
        return redirect("offers:columns", pk)
    counts = dict(Offer.objects.filter(held_by(pk)).values_list("status").annotate(Count("pk")))
    pending = counts.get(Offer.Status.PENDING, 0)
    failed, deleting = may_retry(upload), upload.status == Import.Status.DELETING
    context = {
        "upload": upload,
        "statuses": [(status, counts[status]) for status in Offer.Status if status in counts],
        "offers": sum(counts.values()),
        "pending": pending,
        "busy": upload.status == Import.Status.RUNNING or (not failed if deleting else pending),
        "may_retry": failed or Offer.Status.FAILED in counts,
        "erased": upload.size and upload.status == Import.Status.DONE and upload.rows_done - upload.rows.count(),
        "problems": upload.rows.filter(~Q(reason="")).order_by("number")[:LISTED_ROWS],
        "more_problems": max(0, upload.rejected + upload.warnings - LISTED_ROWS),
        "mapping": [
            (label, upload.mapping[field]) for field, label in FIELD_LABELS.items() if upload.mapping.get(field)
        ],
        "may_delete": may_delete(request.user, upload),
        "crosswalks": crosswalks(),
    }
    return render(request, "offers/import_detail.html", context)


@role_required(Role.RECRUITER)
def import_deletion(request: SignedInRequest, pk: int) -> HttpResponse:
    upload = get_object_or_404(Import, pk=pk)
    if not may_delete(request.user, upload):
        raise PermissionDenied
    if request.method == "POST":
        delete_import(upload, request.user)
        messages.success(request, _("“%(name)s” is being deleted.") % {"name": upload.name})
        return redirect("offers:imports")
    context = {"upload": upload, "problem": "", "consequences": consequences(upload)}
    return render(request, "offers/import_delete.html", context)


@require_POST
@role_required(Role.RECRUITER)
def import_retry(request: SignedInRequest, pk: int) -> HttpResponse:
    upload = get_object_or_404(Import, pk=pk)
    if not may_delete(request.user, upload):
        raise PermissionDenied
    retry(upload, request.user)
    return redirect("offers:imports") if upload.status == Import.Status.DELETING else redirect("offers:import", pk)


def _open(file: IO[bytes], reading: ReadingForm) -> OfferFile:
    try:
        offer_file = read_offers(file, **reading.options())[0]
    except UserError as error:
        if reading.options().get("header_row") is None:
            raise
        reading.add_error("header_row", str(error))
        offer_file = read_offers(file)[0]
    if grid := offer_file.table.grid:
        reading.fields["header_row"].widget.attrs["placeholder"] = grid.header_row
    return offer_file


def _outlook(upload: Import, offer_file: OfferFile, form: ColumnsForm) -> dict[str, Any]:
    if not offer_file.is_recognised:
        return {"sample": None}
    try:
        sample = first_records(offer_file)
    except UserError as error:
        return {"sample": None, "problem": str(error)}
    source = (form.is_valid() and source_name(form.cleaned_data["source"])) or source_for(upload, sample.offers)
    counts = forecast(sample, source)
    return {
        "sample": sample,
        "source": source,
        "source_is_new": not Offer.objects.filter(source=source).exists(),
        "sources_in_file": is_own_export(offer_file.header),
        "counts": {name: counts[name] for name in (*Change.values, "rejected")},
    }


def _start(upload: Import, offer_file: OfferFile, form: ColumnsForm, request: SignedInRequest) -> None:
    options = form.cleaned_data
    upload.source, upload.urgent = options["source"], options["urgent"]
    upload.validated, upload.representative = options.get("validated", False), not options.get("unrepresentative")
    start_import(upload, offer_file, form.chosen(), user=request.user)
