"""Released signatures of taxonomy matching. Names are resolved late, as this is imported while `Matcher` loads."""

from pkgutil import resolve_name
from typing import Any


def scores(self: Any, survey: Any, decisions: Any) -> Any:
    return self.second_pass(survey, decisions)


def pose(lessons: Any) -> Any:
    return resolve_name("matching.engine.examples:variants")(lessons)


def train(lessons: Any) -> Any:
    return resolve_name("matching.engine.training:fit_model")(lessons)


def answers(exercise: Any, blend: Any) -> Any:
    return resolve_name("matching.engine.training:rank_example")(exercise, blend)
