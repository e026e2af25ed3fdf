"""Lets the apps load what is slow to load as a process starts, rather than while someone waits."""

from django.db import connections
from django.dispatch import Signal

warming_up = Signal()


def warm_up() -> None:
    warming_up.send_robust(None)  # whatever fails here is tried again when it is needed
    connections.close_all()  # a process may fork next
