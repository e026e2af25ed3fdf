"""The queue of offers that need a person, and the screens where people decide them."""

import romulus.compatibility  # noqa: F401
