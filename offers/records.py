"""An offer's text as a plain record: all that the ranker may read."""

import hashlib
from typing import NamedTuple


class OfferText(NamedTuple):
    title: str = ""
    description: str = ""
    profile: str = ""
    company_description: str = ""

    def digest(self) -> str:
        """Identify this exact text, in 32 hexadecimal digits."""
        return hashlib.blake2b("\x1f".join(self).encode(), digest_size=16).hexdigest()


OFFER_FIELDS = OfferText._fields
