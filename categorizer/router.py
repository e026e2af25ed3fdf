"""The model, the threshold and the admin's rules as they stand at one moment."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

from django.utils.translation import gettext

from categorizer.models import ReviewRule
from categorizer.versions import model_of
from correctness.models import DEFAULT_TARGET, Policy, System
from correctness.policy import policy_of
from ontology.starter import read_starter
from romulus.errors import UserError

if TYPE_CHECKING:
    from categorizer.engine import Model, Prediction


@dataclass(frozen=True)
class Router:
    version: int | None
    policy: Policy
    rules: frozenset[tuple[str, str]]
    load_model: Callable[[], "Model"]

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
        from categorizer.engine import train

        model = train(read_starter(), []).model
        policy = Policy(System.OFFERS, cautious_threshold=model.day_one_threshold(DEFAULT_TARGET))
        return cls(None, policy, frozenset(), lambda: model)

    @property
    def model(self) -> "Model":
        return self.load_model()

    def assigns(self, prediction: "Prediction", source: str = "") -> bool:
        return (
            prediction.code is not None
            and self.policy.assigns(prediction.correctness)
            and self.rules.isdisjoint([(ReviewRule.Kind.CATEGORY, prediction.code), (ReviewRule.Kind.SOURCE, source)])
        )
