"""Template helpers of the review pages."""

from collections.abc import Sequence
from typing import Any

from django import template
from django.utils.translation import gettext_lazy as _

from ontology.catalogue import catalogue_of
from review.models import Flag, SecondReview
from romulus.roles import Role

register = template.Library()

TABS = (("screen", _("Queue")), ("bulk", _("In bulk")), ("history", _("My history")), ("rules", _("Rules")))
ADMIN_TABS = (("disputes", _("To settle")), ("suspects", _("Suspect labels")), ("team", _("Team")))


@register.inclusion_tag("review/tabs.html", takes_context=True)
def review_tabs(context: template.Context) -> dict[str, Any]:
    tabs, unsettled = [*TABS], 0
    if Role.ADMIN in context["roles"]:
        tabs += ADMIN_TABS
        unsettled = Flag.objects.open().count() + SecondReview.objects.current(SecondReview.State.DISPUTED).count()
    return {
        "tabs": [(f"review:{name}", label, unsettled if name == "disputes" else 0) for name, label in tabs],
        "current": context["request"].resolver_match.view_name,
    }


@register.inclusion_tag("review/categories.html")
def categories(codes: Sequence[str], edition_id: int) -> dict[str, Any]:
    labels = catalogue_of(edition_id).labels
    return {"categories": [(code, labels.get(code, "")) for code in codes]}
