"""The list of taxonomies, and the import of one with its preview."""

from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import ngettext
from django.views.decorators.http import require_POST

from matching.decisions import check_may_delete
from matching.models import Taxonomy
from matching.taxonomies import delete_taxonomy, find_namesake, store_rome, store_taxonomy
from matching.taxonomy_forms import ColumnsForm, TaxonomyForm
from romulus.errors import UserError
from romulus.roles import Role, SignedInRequest, role_required

PREVIEW_LEAVES = 8


@role_required(Role.ANNOTATOR)
def taxonomies(request: SignedInRequest) -> HttpResponse:
    """The file stays in the browser's form: a change posts it through htmx for a preview, the button stores it."""
    form = TaxonomyForm(request.POST or None, request.FILES or None, label_suffix="")
    context: dict[str, Any] = {"form": form, "taxonomies": Taxonomy.objects.defer("leaves")}
    previewing = "HX-Request" in request.headers
    if previewing and request.FILES and form.has_error("file"):
        context["problem"] = form.errors["file"][0]
    elif form.is_valid():
        try:
            file = form.open()
            columns = ColumnsForm(file, form.cleaned_data["file"], request.POST)
            context |= {"file": file, "columns": columns, "grid": file.table.grid}
            leaves = file.read()
            context |= {"size": len(leaves), "leaves": leaves[:: -(-len(leaves) // PREVIEW_LEAVES)]}
            if previewing:
                find_namesake(form.chosen_name, leaves)
            else:
                response = _stored(request, store_taxonomy(form.chosen_name, leaves, request.user), file.columns_line)
                for note in file.notes:
                    messages.warning(request, note)
                return response
        except UserError as error:
            context["problem"] = str(error)
        if not previewing:  # the new page's form has lost the file, and with it the columns
            context = {name: context[name] for name in ("form", "taxonomies", "problem")}
    return render(request, "matching/taxonomies.html", context)


@require_POST
@role_required(Role.ANNOTATOR)
def add_rome(request: SignedInRequest) -> HttpResponse:
    try:
        return _stored(request, store_rome(request.user))
    except UserError as error:
        messages.error(request, str(error))
        return redirect("matching:taxonomies")


def _stored(request: SignedInRequest, taxonomy: Taxonomy, details: str = "") -> HttpResponse:
    message = ngettext("%(name)s is ready: %(size)d leaf.", "%(name)s is ready: %(size)d leaves.", taxonomy.size)
    messages.success(request, " ".join([message % {"name": taxonomy.name, "size": taxonomy.size}, details]).strip())
    return redirect("matching:taxonomies")


@role_required(Role.ANNOTATOR)
def remove_taxonomy(request: SignedInRequest, pk: int) -> HttpResponse:
    taxonomy = get_object_or_404(Taxonomy, pk=pk)
    check_may_delete(request.user, taxonomy)
    if request.method != "POST":
        return render(request, "matching/delete.html", {"doomed": taxonomy, "back": "matching:taxonomies"})
    try:
        delete_taxonomy(taxonomy)
    except UserError as error:
        messages.error(request, str(error))
    return redirect("matching:taxonomies")
