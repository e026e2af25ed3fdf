"""Registers the shell's own background work."""

from django.apps import AppConfig


class RomulusConfig(AppConfig):
    name = "romulus"

    def ready(self) -> None:
        from romulus.background.runs import KINDS, RunKind

        KINDS["upkeep"] = RunKind("romulus.background.upkeep.do_upkeep", keep=False)
