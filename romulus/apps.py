"""Registers the shell's own background work."""

from django.apps import AppConfig
from django.db.backends.signals import connection_created


class RomulusConfig(AppConfig):
    name = "romulus"

    def ready(self) -> None:
        from romulus.background.runs import KINDS, RunKind
        from romulus.background.turns import make_writers_take_turns

        connection_created.connect(make_writers_take_turns)
        KINDS["upkeep"] = RunKind("romulus.background.upkeep.do_upkeep", keep=False)
