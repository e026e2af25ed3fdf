"""The random draw of incoming offers that people review whatever the model thinks of them."""

from django.utils.crypto import salted_hmac


def is_drawn(group: int, share: float) -> bool:
    """Keyed on the group and the secret key alone: blind to the text, and the same for reposts and for a retry."""
    digest = salted_hmac("romulus.audit", str(group), algorithm="sha256").digest()
    return int.from_bytes(digest[:8]) < share * 2**64
