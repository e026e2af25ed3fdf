"""Registers the shell's own background work."""

from django.apps import AppConfig
from django.db.backends.signals import connection_created
from django.db.models.signals import post_migrate, pre_migrate


class RomulusConfig(AppConfig):
    name = "romulus"

    def ready(self) -> None:
        from romulus.background.runs import KINDS, RunKind
        from romulus.backups.sequences import keep_counters, note_counters
        from romulus.disk import queue_writers

        connection_created.connect(queue_writers)
        pre_migrate.connect(note_counters, self)
        post_migrate.connect(keep_counters, self)
        KINDS["upkeep"] = RunKind("romulus.background.upkeep.do_upkeep", keep=False)
