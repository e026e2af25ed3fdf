"""An import's progress and outcome, and its deletion."""

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.db.models import Count, Q
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRedirect

from offers.deletion import consequences, delete_import, may_delete
from offers.forms import FIELD_LABELS
from offers.importing.uploads import may_retry, retry
from offers.models import Import, Offer, held_by
from romulus.roles import Role, SignedInRequest, role_required

LISTED_ROWS = 20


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
