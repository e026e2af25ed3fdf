"""Registers the admin's background work, and the dashboard's part in upkeep."""

from typing import Any

from django.apps import AppConfig


class DashboardConfig(AppConfig):
    name = "dashboard"

    def ready(self) -> None:
        from romulus.background.runs import KINDS, RunKind
        from romulus.background.upkeep import upkeep_due

        KINDS["snapshot"] = RunKind("dashboard.snapshots.run_refresh", keep=False)
        KINDS["activate"] = RunKind("dashboard.runs.run_activation")
        KINDS["recall"] = RunKind("categorizer.recalls.run_recall")
        upkeep_due.connect(catch_up)


def catch_up(**kwargs: Any) -> None:
    # Imported here, as they bring the numeric libraries with them.
    from categorizer.versions import find_active_version
    from dashboard.alerts import watch_audits
    from dashboard.snapshots import refresh_if_stale

    if find_active_version():
        watch_audits()
        for name in ("activity", "quality", "progress"):
            refresh_if_stale(name)
