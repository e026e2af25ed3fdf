"""An import's progress and outcome, and its deletion."""

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.db.models import Count, Q
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django_htmx.http import HttpResponseClientRedirect

from offers.deletion import delete_import, may_delete
from offers.forms import FIELD_LABELS
from offers.models import Import, Offer
from romulus.roles import Role, SignedInRequest, role_required

LISTED_ROWS = 20


@role_required(Role.RECRUITER)
def import_detail(request: SignedInRequest, pk: int) -> HttpResponse:
    if "HX-Request" in request.headers and not Import.objects.filter(pk=pk).exists():
        return HttpResponseClientRedirect(redirect("offers:imports").url)
    upload = get_object_or_404(Import.objects.select_related("run", "created_by"), pk=pk)
    if upload.status == Import.Status.DRAFT:
        return redirect("offers:columns", pk)
    counts = dict(upload.offers.values_list("status").annotate(Count("pk")))
    pending = counts.get(Offer.Status.PENDING, 0)
    context = {
        "upload": upload,
        "statuses": [(status, counts[status]) for status in Offer.Status if status in counts],
        "pending": pending,
        "busy": pending or upload.status in (Import.Status.RUNNING, Import.Status.DELETING),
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
    context = {
        "upload": upload,
        "problem": "",
        "offers": upload.offers.count(),
        "decided": upload.offers.exclude(decision=None).count(),
    }
    return render(request, "offers/import_delete.html", context)
