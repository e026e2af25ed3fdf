"""Offers, the imports that brought them, and what was decided about them."""

from offers.models.decision import Assignment, Decision
from offers.models.imports import Change, FileChunk, Import, ImportRow, RememberedMapping
from offers.models.offer import DeletedOffer, EarlierText, Feed, Offer, OfferQuerySet, held_by
from offers.models.rule import TitleRule
from offers.models.texts import GroupFingerprint, RowContent, StoredText, TitleWords

__all__ = [
    "Assignment",
    "Change",
    "Decision",
    "DeletedOffer",
    "EarlierText",
    "Feed",
    "FileChunk",
    "GroupFingerprint",
    "Import",
    "ImportRow",
    "Offer",
    "OfferQuerySet",
    "RememberedMapping",
    "RowContent",
    "StoredText",
    "TitleRule",
    "TitleWords",
    "held_by",
]
