"""Recording and undoing people's decisions: the only way into Γ besides a validated import."""

from collections.abc import Iterable, Sequence
from uuid import UUID

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Subquery
from django.utils.translation import gettext

from offers.models import Decision, Offer
from offers.models.decision import MAX_CODES
from offers.signals import decisions_recorded
from offers.standing import DECIDED_FIELDS, find_decisions, settle
from ontology.catalogue import Catalogue, active_catalogue
from ontology.outline import job_index
from romulus.errors import Conflict, UserError


def decide_group(
    offer: Offer,
    group: Sequence[Offer],
    codes: Sequence[str],
    *,
    user: User,
    kind: str = Decision.Kind.REVIEW,
    token: UUID | None = None,
    seconds: float | None = None,
    jobs: Sequence[str] = (),
) -> Decision:
    """Decide an offer and its reposts, under `lock_group`. `codes` starts with the primary; none means none fits.

    A folded category keeps the ROME 4.0 job named in `jobs` or in `codes`, or else the one suggested with it.
    """
    catalogue = active_catalogue()
    known = known_codes(codes, catalogue)
    suggested = [code for code, _ in offer.suggestions]
    shown = [
        job_index(catalogue).job(code, offer.title, offer.suggested_jobs.split()).code
        for code in known
        if code in suggested
    ]
    decision = Decision.objects.create(
        offer=offer,
        kind=kind,
        codes=known,
        jobs=catalogue.jobs_meant(known, [*catalogue.jobs_meant(codes, jobs), *shown]),
        edition_id=catalogue.edition_id,
        judged=offer.text,
        group=offer.group,
        supersedes_id=offer.decision_id,
        user=user,
        model_version=offer.model_version,
        rank=suggested.index(known[0]) + 1 if known and known[0] in suggested else None,
        seconds=seconds,
        token=token,
    )
    for member in group:
        member.decision, member.text_changed = decision, False
    _save(group, catalogue)
    decisions_recorded.send(Decision, decisions=[decision])
    return decision


@transaction.atomic
def undo_decision(decision: Decision, *, user: User) -> None:
    """Go back to what stood before this decision. Undoing twice does nothing more."""
    lock_group(decision.offer_id)
    followers = list(Offer.objects.filter(decision=decision).locked())
    if not followers:
        if Decision.objects.filter(kind=Decision.Kind.UNDO, supersedes=decision).exists():
            return
        raise Conflict(gettext("This offer has been decided again since."))
    undoing = Decision.objects.create(
        offer_id=decision.offer_id, kind=Decision.Kind.UNDO, edition=decision.edition, supersedes=decision, user=user
    )
    find_decisions(followers)
    _save(followers, active_catalogue())
    decisions_recorded.send(Decision, decisions=[undoing])


def known_codes(codes: Iterable[str], catalogue: Catalogue) -> list[str]:
    resolved: dict[str, None] = {}
    for code in codes:
        if not (known := catalogue.resolve(code)):
            raise UserError(gettext("%(code)s is not a category of the ontology in use.") % {"code": code[:20]})
        resolved[known] = None
    if len(resolved) > MAX_CODES:
        raise UserError(gettext("An offer has at most %(count)d categories.") % {"count": MAX_CODES})
    return list(resolved)


def lock_group(offer_id: int) -> tuple[Offer, list[Offer]]:
    group = list(Offer.objects.filter(group=Subquery(Offer.objects.filter(pk=offer_id).values("group"))).locked())
    if offer := next((member for member in group if member.pk == offer_id), None):
        return offer, group
    raise Conflict(gettext("This offer has been deleted."))


def _save(offers: Sequence[Offer], catalogue: Catalogue) -> None:
    for offer in offers:
        settle(offer, catalogue)
    Offer.objects.save_all(offers, DECIDED_FIELDS)
