"""Registers the background work on offers."""

from django.apps import AppConfig


class OffersConfig(AppConfig):
    name = "offers"

    def ready(self) -> None:
        from romulus.background.runs import KINDS, RunKind
        from romulus.background.upkeep import upkeep_due

        KINDS["import"] = RunKind("offers.importing.pipeline.run_import", "offers.importing.pipeline.fail_import")
        KINDS["delete_import"] = RunKind("offers.deletion.run_deletion", keep=False)
        upkeep_due.connect(_discard_old_drafts)


def _discard_old_drafts(**kwargs: object) -> None:
    from offers.deletion import discard_old_drafts

    discard_old_drafts()
