"""Saying it once: a decision that also files the other waiting offers with the same title."""

from collections.abc import Sequence
from typing import Any, NamedTuple, NotRequired, TypedDict

from django.contrib.auth.models import User
from django.db.models import Count, Exists, Max, OuterRef, Q
from django.utils.translation import gettext

from categorizer import rules
from categorizer.rule_files import new_rule
from offers.models import Decision, Offer, OfferQuerySet, TitleRule
from offers.models.bulk import retrying
from ontology.catalogue import active_catalogue
from review import actions
from review.models import Flag, Lease

SHOWN, SAMPLED = 3, 60


class Reach(TypedDict):
    """How far a decision is to go."""

    keep: bool  # as a rule, for offers to come
    own_source: bool
    last: NotRequired[int | None]  # the newest offer that the person was told of, if any


class Applied(NamedTuple):
    filed: int = 0  # offers that have left the queue
    left: int = 0  # and those that a person must still decide
    rule: int | None = None  # the kept rule that now says this
    refusal: str = ""


def others(offer: Offer) -> OfferQuerySet:
    """Audits are counted like the rest, or the count would give them away."""
    waiting = Offer.objects.filter(queued=True, title_key=offer.title_key, decision=None).exclude(group=offer.group)
    return waiting if offer.title_key is not None else waiting.none()


def preview(offer: Offer) -> dict[str, Any]:
    """How many offers a choice would reach, and texts that differ, from the first of them to the last."""
    counts = others(offer).aggregate(count=Count("pk"), own=Count("pk", filter=Q(source=offer.source)), last=Max("pk"))
    ids = others(offer).order_by("pk").values_list("group", "pk")
    distinct = sorted(dict([*ids[:SAMPLED], *ids.reverse()[:SAMPLED]]).values())
    chosen = {distinct[step * (len(distinct) - 1) // (SHOWN - 1)] for step in range(SHOWN)} if distinct else set()
    return counts | {"offer": offer, "examples": Offer.objects.with_text().filter(pk__in=chosen).order_by("pk")}


def decide(
    user: User, offer_id: int, codes: Sequence[str], reach: Reach | None, **details: Any
) -> tuple[actions.Receipt, Applied]:
    """`actions.decide` and, in the same transaction and under the same token, the rule that `reach` asks for."""

    def both(reach: Reach) -> tuple[actions.Receipt, Applied]:
        rules.lock()
        receipt = actions.decide(user, offer_id, codes, **details)
        return receipt, _apply(Offer.objects.get(pk=offer_id), receipt, reach)

    if reach is None:
        receipt = actions.decide(user, offer_id, codes, **details)
        return receipt, Applied(refusal=_outdated_rule(receipt) if details.get("replaces") else "")
    return retrying(lambda: both(reach))


def _apply(offer: Offer, receipt: actions.Receipt, reach: Reach) -> Applied:
    decision, source = offer.decision, offer.source if reach["own_source"] else ""
    if decision is None or decision.pk != receipt.decision_id:
        return Applied(refusal=gettext("Another decision stands on this offer, so yours was applied to no other."))
    code = "".join(decision.codes[:1])
    rule = new_rule(offer.title, code, "".join(decision.jobs[:1]), source, created_by=decision.user)
    kept = TitleRule.objects.kept().filter(title_key=rule.title_key).exclude(token=receipt.token)
    catalogue, standing = active_catalogue(), {other.source.casefold(): other for other in kept}
    dormant = {scope: standing.pop(scope).pk for scope in list(standing) if standing[scope].code_in(catalogue) is None}
    # A rule for one source would take its offers from a rule for all.
    if (other := standing.get(source.casefold()) or standing.get("")) and other.code_in(catalogue) != code:
        said = gettext("Rule %(number)d files this title elsewhere, so yours was applied to no other offer.")
        return Applied(refusal=said % {"number": other.pk} + " " + gettext("An admin can withdraw it."))
    reached = others(offer).filter(Q(source=source) if source else Q())
    if not reach["keep"] and "last" in reach:
        reached = reached.filter(pk__lte=reach["last"] or 0)
    if not (made := TitleRule.objects.filter(token=receipt.token).first()):
        made, rule.token, rule.kept = rule, receipt.token, reach["keep"] and not other
        if rule.kept and source.casefold() in dormant:
            rules.withdraw([dormant[source.casefold()]])
        rules.apply(rule, reached.filter(~Exists(Flag.objects.open().filter(group=OuterRef("group")))))
    filed = Offer.objects.filter(rule=made, queued=False, decision=None)
    Lease.objects.filter(offer__in=filed).delete()
    lasting = made if made.kept else other
    applied = Applied(filed.count(), reached.count(), lasting.pk if lasting else None)
    if not made.kept and not Offer.objects.filter(rule=made).exists():
        made.delete()
    return applied


def _outdated_rule(receipt: actions.Receipt) -> str:
    """Changing one's mind about an offer does not change the rule that was made with it."""
    earlier = Decision.objects.filter(offer__decision=receipt.decision_id or 0).exclude(token=None).values("token")
    for rule in TitleRule.objects.in_force().filter(token__in=earlier):
        if rule.code_in(active_catalogue()) not in (receipt.codes or [""]):
            said = gettext("Rule %(number)d still files this title as before: its author or an admin can withdraw it.")
            return said % {"number": rule.pk}
    return ""
