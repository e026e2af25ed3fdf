"""An annotator's choice of order and filters."""

from dataclasses import dataclass

from django.db import models
from django.db.models import Q
from django.db.models.lookups import Exact
from django.utils.translation import gettext_lazy as _

from offers.models import Offer
from offers.models.offer import SUGGESTED_GRAND_DOMAIN


class Order(models.TextChoices):
    OLDEST = "oldest", _("Oldest first")
    LEAST_SURE = "least_sure", _("Least sure first")
    MOST_SURE = "most_sure", _("Most sure first")


@dataclass(frozen=True)
class Selection:
    order: str = Order.OLDEST
    origin: int | None = None  # the id of an import
    domain: str = ""  # of the first suggestion: grand ("D") or professional ("D11")

    def __str__(self) -> str:
        return f"{self.order}:{self.origin or ''}:{self.domain}"

    @property
    def condition(self) -> Q:
        condition = Q(origin=self.origin) if self.origin else Q()
        if self.domain:
            condition &= Q(Exact(SUGGESTED_GRAND_DOMAIN, self.domain[0]))
        if len(self.domain) > 1:
            condition &= Q(suggested_code__startswith=self.domain)
        return condition

    def includes(self, offer: Offer) -> bool:
        return self.origin in (None, offer.origin_id) and offer.suggested_code.startswith(self.domain)
