"""romulus evaluate: the paper's two-level cross-validation, on this installation's validations."""

from argparse import ArgumentParser
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from categorizer.training import check_choices
from correctness.models import System
from dashboard.evaluation.report import write_report
from dashboard.evaluation.results import Evaluation, TooFewValidations, Tracker
from dashboard.evaluation.systems import evaluate_matching, evaluate_offers
from dashboard.evaluation.tables import SYSTEM_TITLES, as_text
from romulus.commands import RomulusCommand
from romulus.errors import UserError


class Command(RomulusCommand):
    help = "Measure the ranker and every correctness estimator by cross-validation on the validations. Stores nothing."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--report", type=Path, metavar="DIR", help="also write report.html and report.json there")
        parser.add_argument("--system", choices=System.values, help="default: each one that has enough validations")
        parser.add_argument("--ranker", metavar="paper|full", help="default: the one in use")
        parser.add_argument(
            "--objective", metavar="NAME", help="training objective for offers; default: the one in use"
        )
        parser.add_argument(
            "--compare-objectives", action="store_true", help="add the table of training objective against test metric"
        )
        parser.add_argument(
            "--taxonomies",
            type=Path,
            metavar="DIR",
            help="evaluate matching on DIR/taxonomies/NAME.csv and DIR/matches/SOURCE__TARGET.csv",
        )

    def handle(self, *, report: Path | None, **options: Any) -> None:
        check_choices(options["ranker"], options["objective"])
        systems = _systems(options)
        if report:  # a folder that cannot be made should stop the command now, not minutes later
            if report.is_file():
                raise UserError(f"{report} is a file: --report takes a folder.")
            report.mkdir(parents=True, exist_ok=True)
        with self.progress("Evaluating") as advance:
            track = Tracker(lambda stage: self.say(f"{stage}…"), advance)
            evaluations = list(self.evaluate(systems, options, vary_k=bool(report), track=track))
        self.stdout.write("\n\n\n".join(map(as_text, evaluations)))
        if report:
            self.say("Wrote {} and {}.".format(*write_report(report, evaluations)))

    def evaluate(
        self, systems: list[str], options: dict[str, Any], *, vary_k: bool, track: Tracker
    ) -> Iterator[Evaluation]:
        """Skip a system that has too few validations, unless all do."""
        ranker, skipped = options["ranker"], {}
        for system in systems:
            try:
                if system == System.OFFERS:
                    compare = options["compare_objectives"]
                    yield evaluate_offers(
                        ranker, options["objective"], compare_objectives=compare, vary_k=vary_k, track=track
                    )
                else:
                    yield evaluate_matching(
                        options["taxonomies"], "paper" if ranker == "paper" else "blend", vary_k=vary_k, track=track
                    )
            except TooFewValidations as error:
                skipped[system] = error
        if len(skipped) == len(systems):
            raise skipped[systems[0]]
        for system, reason in skipped.items():
            self.say(f"{SYSTEM_TITLES[system]} is left out. {reason}")


def _systems(options: dict[str, Any]) -> list[str]:
    asked = {options["system"]} - {None}
    if options["objective"] or options["compare_objectives"]:
        asked.add(System.OFFERS)
    if options["taxonomies"]:
        asked.add(System.MATCHING)
    if options["system"] and len(asked) > 1:
        raise UserError("--objective and --compare-objectives are for offers, and --taxonomies is for matching.")
    return [system for system in System.values if system in asked or not asked]
