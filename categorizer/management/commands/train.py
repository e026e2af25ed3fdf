"""romulus train: learn a model version from Γ and print the active one."""

from argparse import ArgumentParser
from typing import Any

from categorizer.models import ModelVersion
from categorizer.threshold import change_policy
from categorizer.training import check_choices, train_version
from categorizer.versions import active_version
from correctness.models import Policy, System
from correctness.policy import policy_of
from romulus.commands import RomulusCommand
from romulus.errors import UserError


class Command(RomulusCommand):
    help = "Train a model version on the validations, certify its threshold and print the active version."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--ranker", metavar="paper|full", help="naming one always activates the result")
        parser.add_argument("--objective", metavar="NAME", help="training objective; naming one always activates too")
        parser.add_argument(
            "--target-precision", type=float, metavar="0.9", help="precision to certify a threshold for"
        )

    def handle(
        self, *, ranker: str | None, objective: str | None, target_precision: float | None, **options: Any
    ) -> None:
        check_choices(ranker, objective)
        if target_precision is not None and not 0.5 <= target_precision <= 0.999:
            raise UserError("--target-precision is a share between 0.5 and 0.999, such as 0.9.")
        self.say("Training…")
        with self.progress("Training") as progress:
            version = train_version(ranker=ranker, objective=objective, progress=progress)
        self.say(describe_version(version) if version else "Nothing has changed since the active version was trained.")
        if target_precision is not None:
            change_policy(mode=Policy.Mode.CERTIFIED, target_precision=target_precision)
        self.say(describe_policy(policy_of(System.OFFERS)))
        active = active_version()
        self.stdout.write(f"Active version: {active.pk} ({active.ranker} ranker, {active.validations} validations)")


def describe_version(version: ModelVersion) -> str:
    accuracy = f", {version.figures['accuracy']:.1%} right out of fold" if version.validations else ""
    return f"Version {version.pk}: {version.validations} validations{accuracy}. {version.get_outcome_display()}."


def describe_policy(policy: Policy) -> str:
    if policy.refuted and policy.mode == Policy.Mode.CERTIFIED:
        found = "Refuted: {right} of {total} answers above {threshold:.3f} were right.".format(**policy.refutation)
        effect = "Automation is stopped" if policy.threshold is None else f"Threshold raised to {policy.threshold:.3f}"
        return f"{found} {effect}."
    if policy.threshold is None:
        return "Automation is off."
    certificate, threshold = policy.certificate, f"Threshold {policy.threshold:.3f}"
    if policy.mode == Policy.Mode.MANUAL:
        return f"{threshold}, set by hand."
    promise = f"{100 * policy.target_precision:g}% precision at {100 * policy.confidence:g}% confidence"
    if policy.certified:
        basis = f"it assigns {certificate['coverage']:.0%} of a fair sample of {certificate['evidence']} offers"
        return f"{threshold}, certified for {promise}: {basis}."
    needed = certificate["validations_needed"]
    advice = f"about {needed} more audited offers are needed" if needed else "this model does not reach it"
    return f"{threshold}, cautious and uncertified: for {promise}, {advice}."
