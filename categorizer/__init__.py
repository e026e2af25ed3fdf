"""The ranker, its stored versions, and the tasks that score and route offers."""

import romulus.compatibility  # noqa: F401
