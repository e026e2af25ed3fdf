"""How offers tell the apps above them that something happened. Each is sent inside the transaction concerned."""

from django.dispatch import Signal

offers_need_scoring = Signal()  # with `ids`, and `bulk`: true when they are part of a large job that nobody waits for
decisions_recorded = Signal()  # with `decisions`, of any kind, once their offers stand as they say
