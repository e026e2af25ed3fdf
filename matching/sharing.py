"""Several people in one matching: who is on which leaf, and answers that never replace one unseen."""

from datetime import timedelta
from uuid import UUID

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext as _

from matching import decisions
from matching.models import LeafDecision, Matching
from romulus.errors import Conflict


@transaction.atomic
def hold(matching: Matching, leaf: int | None, user: User, tab: str, time: timedelta) -> None:
    """Move this tab's lease to a leaf, unless someone else has it."""
    now = timezone.now()
    matching.leases.filter(Q(user=user, tab=tab) | Q(expires_at__lte=now)).delete()
    if leaf is not None:
        matching.leases.get_or_create(leaf=leaf, defaults={"user": user, "tab": tab, "expires_at": now + time})


def taken(matching: Matching, user: User, tab: str) -> dict[int, str]:
    """Who is on each leaf that another tab shows."""
    others = matching.leases.filter(expires_at__gt=timezone.now()).exclude(user=user, tab=tab)
    return dict(others.values_list("leaf", "user__username"))


@transaction.atomic
def decide_unless_overtaken(
    matching: Matching, source: str, target: str | None, user: User, key: UUID, seen: UUID | None
) -> LeafDecision:
    """`seen` is the key of the leaf's decision when it came on the screen."""
    repeated = matching.decisions.filter(key=key).exists()
    decision = decisions.decide(matching, source, target, user, key)  # which locks the matching
    before = matching.decisions.standing().filter(leaf=decision.leaf, pk__lt=decision.pk).last()
    if before and before.key != seen and not repeated:
        raise _overtaken(before)
    return decision


@transaction.atomic
def undo_unless_overtaken(matching: Matching, key: UUID, user: User) -> None:
    """Undoing a decision that a later one covers would change nothing in sight, so it is refused."""
    decision = matching.decisions.standing().filter(key=key).first()
    decisions.undo(matching, key, user)
    if decision and (later := matching.decisions.standing().filter(leaf=decision.leaf, pk__gt=decision.pk).last()):
        raise _overtaken(later)


def _overtaken(by: LeafDecision) -> Conflict:
    answer = ", ".join(by.matching.target.items[target].label for target in by.targets) or _("No equivalent")
    message = _("%(name)s has decided this leaf since: %(answer)s.")
    return Conflict(message % {"name": by.user or _("An import"), "answer": answer})
