"""The model, the threshold and the admin's rules as they stand at one moment."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial
from typing import TYPE_CHECKING

from django.utils.translation import gettext

from categorizer.answers import Answerer
from categorizer.models import ReviewRule
from categorizer.rules import rule_book
from categorizer.versions import model_of
from correctness.models import DEFAULT_TARGET, Policy, System
from correctness.policy import policy_of
from offers.titles import RuleBook
from ontology.catalogue import active_catalogue
from ontology.jobs import JobIndex
from ontology.outline import job_index
from ontology.starter import read_starter
from romulus.errors import UserError

if TYPE_CHECKING:
    from categorizer.engine import Model, Prediction


def _active_jobs() -> JobIndex:
    return job_index(active_catalogue())


@dataclass(frozen=True)
class Router:
    version: int | None
    policy: Policy
    rules: frozenset[tuple[str, str]]
    load_model: Callable[[], "Model"]
    load_jobs: Callable[[], JobIndex] = _active_jobs

    @classmethod
    def current(cls) -> "Router":
        # The version comes from the policy's row, so a threshold is never paired with another version's Ĉ.
        policy = policy_of(System.OFFERS)
        if policy.model_version is None:
            raise UserError(gettext("No ontology is loaded yet: run `romulus setup`."))
        rules = frozenset(ReviewRule.objects.values_list("kind", "value"))
        return cls(policy.model_version, policy, rules, partial(model_of, policy.model_version))

    @classmethod
    def starter(cls) -> "Router":
        """The default model on the starter ontology, in memory, for an installation that was never set up."""
        untrained = Answerer.untrained(read_starter(), DEFAULT_TARGET)
        policy = Policy(System.OFFERS, cautious_threshold=untrained.model.day_one_threshold(DEFAULT_TARGET))
        return cls(None, policy, frozenset(), lambda: untrained.model, lambda: untrained.jobs)

    @property
    def model(self) -> "Model":
        return self.load_model()

    @cached_property
    def answerer(self) -> Answerer:
        """For offers that are not stored, and so have no source."""
        threshold = None if (ReviewRule.Kind.SOURCE, "") in self.rules else self.policy.threshold
        reviewed = frozenset(value for kind, value in self.rules if kind == ReviewRule.Kind.CATEGORY)
        book = rule_book() if self.version else RuleBook()
        return Answerer(self.model, self.load_jobs(), threshold, self.version, reviewed, book)

    def assigns(self, prediction: "Prediction", source: str = "") -> bool:
        return (
            prediction.code is not None
            and self.policy.assigns(prediction.correctness)
            and self.rules.isdisjoint([(ReviewRule.Kind.CATEGORY, prediction.code), (ReviewRule.Kind.SOURCE, source)])
        )
