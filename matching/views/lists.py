"""The list of matchings, with the form that starts one."""

from django.contrib import messages
from django.http import HttpResponse, StreamingHttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _

from matching.decisions import check_may_delete
from matching.exports import export_matching
from matching.forms import MatchingForm
from matching.imports import apply_import, summary
from matching.models import Matching, Taxonomy
from romulus.errors import UserError
from romulus.roles import Role, SignedInRequest, role_required


@role_required(Role.ANNOTATOR)
def matchings(request: SignedInRequest) -> HttpResponse:
    form = MatchingForm(request.POST or None, request.FILES or None, label_suffix="")
    if form.is_valid():
        try:
            return _opened(request, form)
        except UserError as error:
            form.add_error(None, str(error))
    context = {"form": form, "matchings": Matching.objects.summaries(), "can_start": Taxonomy.objects.count() > 1}
    return render(request, "matching/matchings.html", context)


def _opened(request: SignedInRequest, form: MatchingForm) -> HttpResponse:
    matching = form.save(request.user)
    if matching.scoring != form.cleaned_data["scoring"]:
        message = _("This matching already exists, and still suggests from: %(scoring)s.")
        messages.info(request, message % {"scoring": matching.get_scoring_display()})
    if form.draft:
        if matching.decisions.standing().exists():
            return redirect("matching:import", matching.pk, form.draft.pk)
        apply_import(form.draft)  # with nothing to replace, there is nothing to preview
        messages.success(request, summary(form.draft))
    return redirect("matching:screen", matching.pk)


@role_required(Role.ANNOTATOR)
def remove_matching(request: SignedInRequest, pk: int) -> HttpResponse:
    matching = get_object_or_404(Matching.objects.summaries(), pk=pk)
    check_may_delete(request.user, matching)
    if request.method != "POST":
        context = {"doomed": matching, "back": "matching:list", "decided": len(matching.decisions.answers())}
        return render(request, "matching/delete.html", context)
    matching.delete()
    messages.success(request, _("The matching was deleted."))
    return redirect("matching:list")


@role_required(Role.ANNOTATOR)
def export(request: SignedInRequest, pk: int, file_format: str) -> StreamingHttpResponse:
    return export_matching(get_object_or_404(Matching.objects.summaries(), pk=pk), file_format)
