"""Offers, the imports that brought them, and what was decided about them."""

from offers.models.decision import Assignment, Decision
from offers.models.imports import Import
from offers.models.offer import DeletedOffer, Offer, OfferBody, OfferQuerySet

__all__ = ["Assignment", "Decision", "DeletedOffer", "Import", "Offer", "OfferBody", "OfferQuerySet"]
