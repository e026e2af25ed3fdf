"""Editions of the ROME: loading, storing, browsing and searching them."""

import romulus.compatibility  # noqa: F401
