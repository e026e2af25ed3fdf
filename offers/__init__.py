"""Offers, how they come in and go out, and what people decided about them (Γ)."""

import romulus.compatibility  # noqa: F401
