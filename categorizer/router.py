"""The model, the threshold and the admin's rules as they stand at one moment."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from django.utils.translation import gettext

from categorizer.models import ReviewRule
from categorizer.versions import model_of
from correctness.models import Policy, System
from correctness.policy import policy_of
from romulus.errors import UserError

if TYPE_CHECKING:
    from categorizer.engine import Model, Prediction


@dataclass(frozen=True)
class Router:
    version: int
    policy: Policy
    rules: frozenset[tuple[str, str]]

    @classmethod
    def current(cls) -> "Router":
        # The version comes from the policy's row, so a threshold is never paired with another version's Ĉ.
        policy = policy_of(System.OFFERS)
        if policy.model_version is None:
            raise UserError(gettext("No ontology is loaded yet: run `romulus setup`."))
        return cls(policy.model_version, policy, frozenset(ReviewRule.objects.values_list("kind", "value")))

    @property
    def model(self) -> "Model":
        return model_of(self.version)

    def assigns(self, prediction: "Prediction", source: str = "") -> bool:
        return (
            prediction.code is not None
            and self.policy.assigns(prediction.correctness)
            and self.rules.isdisjoint([(ReviewRule.Kind.CATEGORY, prediction.code), (ReviewRule.Kind.SOURCE, source)])
        )
