"""How offers tell the apps above them that something happened. Each is sent inside the transaction concerned."""

from django.dispatch import Signal

offers_need_scoring = Signal()  # with `ids`, and `bulk`: true when they are part of a large job that nobody waits for
decisions_recorded = Signal()  # with `decisions`, of any kind, once their offers stand as they say
# With `offers`: unsaved stand-ins for earlier texts that are not assigned. The receiver routes them in memory.
opinions_wanted = Signal()
edition_wanted = Signal()  # with `version`: the receiver returns the id of that model's edition, if it knows it
texts_erased = Signal()  # with `texts`: pairs of an offer's id and the `text_hash` of a text that it no longer holds
decisions_erased = Signal()  # with `first`: the lowest id among the decisions whose text or codes were deleted
