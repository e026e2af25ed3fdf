"""The admin side: coverage, threshold and model pages, and the commands that span every app."""

import romulus.compatibility  # noqa: F401
