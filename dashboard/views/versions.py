"""The models tab: training, the versions, comparing two of them, and rolling back."""

from collections.abc import Sequence
from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Exists, OuterRef
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRefresh

from categorizer.models import ModelData, ModelVersion
from categorizer.training import request_training
from categorizer.versions import active_version, check_not_erased
from dashboard.forms import ComparisonForm
from dashboard.runs import latest_model_run, recent_runs, request_activation
from dashboard.snapshots import read_if_ready, stale_since
from dashboard.views.pages import admin_view, render_tab
from offers.models import Decision
from offers.records import OFFER_FIELDS
from ontology.records import CATEGORY_FIELDS
from romulus.roles import SignedInRequest

VERSIONS_PER_PAGE = 10
SHADES = 4
FIELD_NAMES = {
    "title": _("Title"),
    "description": _("Description"),
    "profile": _("Profile"),
    "company_description": _("Company"),
    "job_titles": _("Job titles"),
    "definition": _("Definition"),
    "access": _("Access"),
    "working_conditions": _("Working conditions"),
    "basic_activities": _("Basic activities"),
    "specific_activities": _("Specific activities"),
    "basic_knowledge": _("Basic knowledge"),
    "specific_knowledge": _("Specific knowledge"),
    "structures": _("Structures"),
    "sectors": _("Sectors"),
    "environment_conditions": _("Environment conditions"),
    "professional_domain": _("Professional domain"),
    "grand_domain": _("Grand domain"),
}


def training_context() -> dict[str, Any]:
    run = latest_model_run()
    return {
        "version": active_version(),
        "run": run,
        "produced": ModelVersion.objects.filter(pk=run.result.get("version")).first() if run else None,
    }


@admin_view
def listing(request: SignedInRequest) -> HttpResponse:
    context = training_context()
    versions = ModelVersion.objects.select_related("edition").defer("edition__parents", "field_weights").order_by("-pk")
    versions = versions.annotate(kept=Exists(ModelData.objects.filter(pk=OuterRef("pk"))))
    context |= {
        "page": Paginator(versions, VERSIONS_PER_PAGE).get_page(request.GET.get("page")),
        "heat_map": heat_map(context["version"].field_weights),
        "runs": recent_runs(),
    }
    return render_tab(request, "models", "models", context)


@admin_view
@require_POST
def train(request: SignedInRequest) -> HttpResponse:
    if Decision.objects.exists():
        request_training(request.user)
    else:
        messages.info(request, gettext("There is nothing to learn from yet: review some offers first."))
    return redirect("dashboard:models" if request.POST.get("tab") == "dashboard:models" else "dashboard:home")


@admin_view
def progress(request: SignedInRequest) -> HttpResponse:
    """Polled while a run is under way. Once it is over, the whole page is out of date."""
    run = latest_model_run()
    if request.htmx and not (run and not run.finished):  # type: ignore[attr-defined]
        return HttpResponseClientRefresh()
    return render(request, "dashboard/progress.html", {"run": run})


@admin_view
@require_POST
def activate(request: SignedInRequest, pk: int) -> HttpResponse:
    version = get_object_or_404(ModelVersion, pk=pk)
    if not version.active:
        request_activation(version, request.user)
    return redirect("dashboard:models")


@admin_view
def compare(request: SignedInRequest) -> HttpResponse:
    form = ComparisonForm(request.GET)
    if not form.is_valid() or form.cleaned_data["first"] == form.cleaned_data["second"]:
        messages.error(request, gettext("Choose two different versions to compare."))
        return redirect("dashboard:models")
    versions = sorted(form.cleaned_data.values(), key=lambda version: version.pk)
    for version in versions:
        check_not_erased(version)
    reading = read_if_ready("comparison", *(version.pk for version in versions))
    context = {
        "versions": versions,
        "numbers": ModelData.objects.order_by("-pk").values_list("pk", flat=True),
        "report": reading and reading.content,
        "stale_since": stale_since(reading),
    }
    return render_tab(request, "models", "comparison", context)


def heat_map(weights: Sequence[Sequence[float]]) -> dict[str, Any]:
    """A row for each category field, holding a weight and a shade for each offer field."""
    strongest = max(abs(weight) for row in weights for weight in row) or 1
    return {
        "columns": [FIELD_NAMES[name] for name in OFFER_FIELDS],
        "rows": [
            (FIELD_NAMES[name], [(weight, round(SHADES * abs(weight) / strongest)) for weight in row])
            for name, row in zip(CATEGORY_FIELDS, zip(*weights, strict=True), strict=True)
        ],
    }
