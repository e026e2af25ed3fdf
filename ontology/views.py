"""The ontology's pages, and its search and tree as JSON for other screens."""

from typing import Any

from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_safe

from ontology.catalogue import active_catalogue
from ontology.models import Category
from ontology.outline import definitions, job_index, tree
from ontology.search import MAX_QUERY_LENGTH, Hit, search
from romulus.roles import Role, role_required

HITS_ON_PAGE = 500  # enough for a whole grand domain
SECTIONS = {
    "access": _("Access to the job"),
    "working_conditions": _("Working conditions"),
    "basic_activities": _("Core activities"),
    "specific_activities": _("Specific activities"),
    "basic_knowledge": _("Core knowledge"),
    "specific_knowledge": _("Specific knowledge"),
    "structures": _("Kinds of employer"),
    "sectors": _("Sectors"),
    "environment_conditions": _("Working environment"),
}


@require_safe
@role_required(*Role)
def browse(request: HttpRequest) -> HttpResponse:
    catalogue, query = active_catalogue(), request.GET.get("q", "").strip()
    context = {
        "query": query,
        "hits": search(query, catalogue, HITS_ON_PAGE),
        "tree": [] if query else tree(catalogue),
        "count": len(catalogue.labels),
    }
    return render(request, "ontology/browse.html", context)


@require_safe
@role_required(*Role)
def category(request: HttpRequest, code: str) -> HttpResponse:
    catalogue = active_catalogue()
    if not (known := catalogue.resolve(code)):
        raise Http404
    if known != code:
        return redirect("ontology:category", known)
    shown = get_object_or_404(Category, edition=catalogue.edition_id, code=code)
    context = {
        "category": shown,
        "jobs": [] if catalogue.fine else job_index(catalogue).within(code),
        "grand_domain": catalogue.domains.get(code[0], ""),
        "domain": catalogue.domain_of(code),
        "sections": [(heading, shown.texts[field]) for field, heading in SECTIONS.items() if shown.texts[field]],
        "siblings": {other: label for other, label in catalogue.labels.items() if other[:3] == code[:3]},
    }
    return render(request, "ontology/category.html", context)


@require_safe
@role_required(*Role)
def search_json(request: HttpRequest) -> JsonResponse:
    catalogue, query = active_catalogue(), request.GET.get("q", "")[:MAX_QUERY_LENGTH]
    typed = [word for word in query.upper().split() if word not in catalogue.labels]

    def described(hit: Hit) -> dict[str, Any]:
        job = job_index(catalogue).job(hit.code, hit.job_title or query, typed)
        named = {"code": job.code, "label": job.label} if job.code and not catalogue.fine else None
        return hit._asdict() | {"definition": definitions(catalogue)[hit.code], "job": named}

    return JsonResponse({"results": list(map(described, search(query, catalogue)))})


@require_safe
@role_required(*Role)
def tree_json(request: HttpRequest) -> JsonResponse:
    return JsonResponse({"tree": tree(active_catalogue(), with_jobs=True)})
