"""A matching's own page: importing a mapping after a preview, taking an import back, and the scoring."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from matching import imports
from matching.decisions import open_matching
from matching.files.mappings import MappingFile
from matching.forms import MappingForm, ScoringForm
from matching.imports import Effect
from matching.models import MappingImport, Matching
from matching.results import refresh
from romulus.errors import Conflict, UserError
from romulus.roles import Role, SignedInRequest, role_required

LISTED = 500
NEW_LISTED = 10


@role_required(Role.ANNOTATOR)
def mappings(request: SignedInRequest, pk: int) -> HttpResponse:
    matching = get_object_or_404(Matching.objects.summaries(), pk=pk)
    posted = request.method == "POST"
    form = MappingForm(request.POST if posted else None, request.FILES or None, label_suffix="")
    if form.is_valid():
        try:
            return redirect("matching:import", pk, form.save(matching, request.user).pk)
        except UserError as error:
            form.add_error("file", str(error))
    context = {
        "matching": matching,
        "form": form,
        "scoring": ScoringForm(initial={"scoring": matching.scoring}, label_suffix=""),
        "imports": matching.imports.applied(),
    }
    return render(request, "matching/imports.html", context)


@require_POST
@role_required(Role.ANNOTATOR)
def change_scoring(request: SignedInRequest, pk: int) -> HttpResponse:
    matching, form = get_object_or_404(Matching.objects.summaries(), pk=pk), ScoringForm(request.POST)
    if form.is_valid():
        open_matching(matching.source, matching.target, scoring=form.cleaned_data["scoring"])
    return redirect("matching:screen", pk)


@role_required(Role.ANNOTATOR)
def preview(request: SignedInRequest, pk: int, number: int) -> HttpResponse:
    draft = MappingImport.objects.filter(matching=pk, pk=number, user=request.user, applied_at=None).first()
    if not draft:
        messages.info(request, _("This file was already imported, or cancelled."))
        return redirect("matching:imports", pk)
    if request.method != "POST":
        return render(request, "matching/preview.html", _preview(draft))
    if "cancel" in request.POST:
        draft.matching.imports.filter(pk=number, applied_at=None).delete()
        return redirect("matching:imports", pk)
    try:
        imports.apply_import(
            draft, replace=request.POST.get("conflicts") == "replace", seen=request.POST.get("seen", "")
        )
    except Conflict as error:
        messages.warning(request, str(error))
        return redirect("matching:import", pk, number)
    refresh(pk)
    messages.success(request, imports.summary(draft))
    return redirect("matching:imports", pk)


@require_POST
@role_required(Role.ANNOTATOR)
def undo(request: SignedInRequest, pk: int, number: int) -> HttpResponse:
    imports.undo_import(get_object_or_404(MappingImport.objects.applied(), matching=pk, pk=number), request.user)
    refresh(pk)
    messages.success(request, _("The import is undone. What was decided since stays."))
    return redirect("matching:imports", pk)


def _preview(draft: MappingImport) -> dict[str, object]:
    matching, mapping = draft.matching, MappingFile.from_json(draft.content)
    changes = imports.compare(matching, mapping)
    counts, sources, targets = imports.count_changes(changes, mapping), matching.source.items, matching.target.items
    sections = []
    for effect, limit in ((Effect.CONFLICT, LISTED), (Effect.CHANGED, LISTED), (Effect.ADDED, NEW_LISTED)):
        rows = [
            {
                "leaf": sources[change.leaf],
                "decision": change.before,
                "before": [targets[target] for target in change.before.targets] if change.before else [],
                "after": [targets[target] for target in change.targets],
            }
            for change in changes
            if change.effect == effect
        ]
        if rows:
            sections.append({"effect": effect, "rows": rows[:limit], "more": len(rows[limit:])})
    seen = imports.fingerprint(changes)
    return {"matching": matching, "draft": draft, "counts": counts, "sections": sections, "seen": seen}
