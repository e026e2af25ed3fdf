"""Released signatures of taxonomy matching."""

from typing import Any


def scores(self: Any, survey: Any, decisions: Any) -> Any:
    return self.second_pass(survey, decisions)
