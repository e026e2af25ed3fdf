"""The matching screen, and the JSON that its script exchanges. Leaves are known there by their positions."""

import uuid
from typing import Any

from django.http import Http404, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, render
from django.utils.translation import gettext as _
from django.views.decorators.csrf import ensure_csrf_cookie
from rest_framework import serializers

from matching import decisions, search, sharing
from matching.files.items import MOST_ROWS
from matching.first_pass import prepare_if_stale
from matching.models import Matching
from matching.results import State, refresh
from romulus.outbox import GRACE_TIME, LEASE_TIME, outbox_view, tab_of
from romulus.roles import Role, SignedInRequest, role_required

UNDOABLE = 50
LONGEST_QUERY = 100


class LeafChoice(serializers.Serializer):
    token = serializers.UUIDField()
    source = serializers.CharField()  # type: ignore[assignment]
    target = serializers.CharField(allow_null=True)
    seen = serializers.UUIDField(allow_null=True, required=False)


class LeafUndo(serializers.Serializer):
    decision = serializers.UUIDField()


class Hold(serializers.Serializer):
    leaf = serializers.IntegerField(min_value=0, max_value=MOST_ROWS, allow_null=True)
    leaving = serializers.BooleanField(default=False)


@ensure_csrf_cookie
@role_required(Role.ANNOTATOR)
def screen(request: SignedInRequest, pk: int) -> HttpResponse:
    matching = _matching(pk)
    prepare_if_stale(matching)
    own = matching.decisions.standing().filter(user=request.user, imported=False, origin=None).reverse()[:UNDOABLE]
    setup = {
        "source": matching.source.leaves,
        "target": matching.target.leaves,
        "standing": _standing(request, pk),
        "undoable": [{"token": key.hex, "leaf": leaf} for key, leaf in own.values_list("key", "leaf")][::-1],
        "states": {state.value: str(state.label) for state in State} | {"saving": _("Not saved yet")},
    }
    return render(request, "matching/screen.html", {"matching": matching, "setup": setup})


@role_required(Role.ANNOTATOR)
def standing(request: SignedInRequest, pk: int) -> JsonResponse:
    matching = _matching(pk)
    if matching.run is None and matching.counts.get(State.PENDING):
        prepare_if_stale(matching)  # the scoring was changed while the last first pass was running
    return JsonResponse(_standing(request, pk))


@role_required(Role.ANNOTATOR)
def precedents(request: SignedInRequest, pk: int, leaf: int) -> JsonResponse:
    if leaf >= _matching(pk).source.size:
        raise Http404
    return JsonResponse({target: case._asdict() for target, case in refresh(pk).precedents(leaf).items()})


@role_required(Role.ANNOTATOR)
def find(request: SignedInRequest, pk: int) -> JsonResponse:
    found = search.find(_matching(pk).target, request.GET.get("q", "")[:LONGEST_QUERY])
    return JsonResponse({"found": list(found), "titles": found})


@role_required(Role.ANNOTATOR)
@outbox_view(LeafChoice)
def decide(
    request: SignedInRequest, pk: int, token: uuid.UUID, source: str, target: str | None, **guard: uuid.UUID | None
) -> dict[str, Any]:
    if "seen" in guard:
        sharing.decide_unless_overtaken(_matching(pk), source, target, request.user, token, guard["seen"])
    else:
        decisions.decide(_matching(pk), source, target, request.user, token)
    return {"result": _("Saved"), **_standing(request, pk)}


@role_required(Role.ANNOTATOR)
@outbox_view(LeafUndo)
def undo(request: SignedInRequest, pk: int, decision: uuid.UUID) -> dict[str, Any]:
    sharing.undo_unless_overtaken(_matching(pk), decision, request.user)
    return {"result": _("Undone"), **_standing(request, pk)}


@role_required(Role.ANNOTATOR)
@outbox_view(Hold)
def hold(request: SignedInRequest, pk: int, leaf: int | None, leaving: bool) -> dict[str, Any]:
    matching, tab = _matching(pk), tab_of(request)
    sharing.hold(matching, leaf, request.user, tab, GRACE_TIME if leaving else LEASE_TIME)
    return {"revision": matching.revision, "taken": sharing.taken(matching, request.user, tab)}


def _matching(pk: int) -> Matching:
    return get_object_or_404(Matching.objects.summaries(), pk=pk)


def _standing(request: SignedInRequest, pk: int) -> dict[str, Any]:
    results = refresh(pk)
    run = results.matching.run
    decided = results.matching.decisions.standing().values_list("leaf", "key", "targets", "user__username")
    return {
        "revision": results.matching.revision,
        "preparing": bool(run and not run.finished),
        "error": run.error if run else "",
        "leaves": [(each.state, each.target, each.correctness, each.suggestions) for each in results.outcomes],
        "decided": {leaf: (key.hex, targets, name) for leaf, key, targets, name in decided},
        "taken": sharing.taken(results.matching, request.user, tab_of(request)),
    }
