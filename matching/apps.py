"""Registers the background work of taxonomy matching."""

from typing import Any

from django.apps import AppConfig


class MatchingConfig(AppConfig):
    name = "matching"

    def ready(self) -> None:
        from ontology.providers import PROVIDERS
        from romulus.background.runs import KINDS, RunKind
        from romulus.background.upkeep import upkeep_due

        PROVIDERS["crosswalks"] = "matching.exports.MatchedTaxonomies"
        KINDS["first_pass"] = RunKind("matching.results.run_first_pass", keep=False)
        KINDS["calibrate_matcher"] = RunKind("matching.calibration.run_calibration", keep=False)
        KINDS["refresh_matchings"] = RunKind("matching.calibration.run_refresh", keep=False)
        upkeep_due.connect(_calibrate_if_due)


def _calibrate_if_due(**_signal: Any) -> None:
    from matching.calibration import calibrate_if_evidence_changed  # numeric code is slow to import

    calibrate_if_evidence_changed()
