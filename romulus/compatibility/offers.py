"""Released names of `offers` whose design has changed."""

from dataclasses import dataclass
from typing import Any

from django.db.models import QuerySet

from offers.models import Offer, StoredText
from offers.models.texts import store_once
from offers.records import OfferText


class _Bodies:
    def create(self, **fields: Any) -> StoredText:
        return OfferBody(**fields).save()

    def get_queryset(self) -> QuerySet[StoredText]:
        return StoredText.objects.filter(offer__isnull=False)

    def __getattr__(self, name: str) -> Any:
        return getattr(self.get_queryset(), name)


@dataclass
class OfferBody:
    """Each offer had its own copy of its text. Queries find the shared one, and saving gives the offer another."""

    offer: Any = None
    description: str = ""
    profile: str = ""
    company_description: str = ""

    objects = _Bodies()
    DoesNotExist = StoredText.DoesNotExist

    @classmethod
    def of(cls, offer: Offer, text: OfferText) -> "OfferBody":
        return cls(offer, *text[1:])

    def save(self) -> StoredText:
        text = OfferText(self.offer.title, self.description, self.profile, self.company_description)
        [pk] = store_once(StoredText, [text.digest()], lambda digest: text._asdict()).values()
        self.offer.body = body = StoredText.objects.get(pk=pk)
        self.offer.save(update_fields=["body"])
        return body
