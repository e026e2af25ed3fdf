"""Registers the background work on offers."""

from django.apps import AppConfig


class OffersConfig(AppConfig):
    name = "offers"

    def ready(self) -> None:
        from romulus.background.runs import KINDS, RunKind
        from romulus.background.upkeep import upkeep_due

        KINDS["import"] = RunKind("offers.importing.pipeline.run_import", "offers.importing.pipeline.fail_import")
        KINDS["delete_import"] = RunKind("offers.deletion.run_deletion", keep=False)
        KINDS["export"] = RunKind("offers.downloads.run_export")
        upkeep_due.connect(_discard_old_files)


def _discard_old_files(**kwargs: object) -> None:
    from offers.deletion import discard_old_drafts
    from offers.downloads import discard_old_exports

    discard_old_drafts()
    discard_old_exports()
