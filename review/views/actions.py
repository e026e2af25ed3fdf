"""What the outbox posts. Each route may be called twice with the same token."""

from typing import Any
from uuid import UUID

from django.utils.translation import gettext

from review import bodies, deciding, deferring, undoing
from review.activity import done_today
from romulus.outbox import outbox_view
from romulus.roles import Role, SignedInRequest, role_required
from romulus.templatetags.romulus import percent


@role_required(Role.ANNOTATOR)
@outbox_view(bodies.Answer)
def decide(request: SignedInRequest, offer: int, codes: list[str], **details: Any) -> dict[str, Any]:
    receipt = deciding.decide(request.user, offer, codes, **details)
    notes = []
    if receipt.correctness is not None:
        notes.append(gettext("Ĉ was %(figure)s") % {"figure": percent(receipt.correctness)})
    if receipt.second_opinion:
        notes.append(gettext("kept as a second review"))
    return {"note": " · ".join(notes), "today": done_today(request.user)}


@role_required(Role.ANNOTATOR)
@outbox_view(bodies.Action)
def skip(request: SignedInRequest, offer: int, token: UUID) -> dict[str, Any]:
    deferring.skip(request.user, offer, token=token)
    return {}


@role_required(Role.ANNOTATOR)
@outbox_view(bodies.Comment)
def flag(request: SignedInRequest, offer: int, comment: str, token: UUID) -> dict[str, Any]:
    deferring.flag(request.user, offer, comment, token=token)
    return {}


@role_required(Role.ANNOTATOR)
@outbox_view(bodies.Undo)
def undo(request: SignedInRequest, undone: list[UUID]) -> dict[str, Any]:
    for token in undone:
        undoing.undo(request.user, token)
    return {"today": done_today(request.user)}
