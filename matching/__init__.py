"""Matching each leaf of one taxonomy to a leaf of another."""

import romulus.compatibility  # noqa: F401
