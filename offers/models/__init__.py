"""Offers, the imports that brought them, and what was decided about them."""

from offers.models.decision import Assignment, Decision
from offers.models.feed import Feed
from offers.models.imports import FileChunk, Import, ImportRow, RememberedMapping
from offers.models.lookups import GroupFingerprint, TitleWords
from offers.models.offer import DeletedOffer, Offer, OfferBody, OfferQuerySet

__all__ = [
    "Assignment",
    "Decision",
    "DeletedOffer",
    "Feed",
    "FileChunk",
    "GroupFingerprint",
    "Import",
    "ImportRow",
    "Offer",
    "OfferBody",
    "OfferQuerySet",
    "RememberedMapping",
    "TitleWords",
]
