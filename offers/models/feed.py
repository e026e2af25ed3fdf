"""The counter behind the feed of changes."""

from django.db import models


class Feed(models.Model):
    """One row, whose lock makes batches of changes become visible in the order of their numbers."""

    last_batch = models.BigIntegerField(default=0)

    def __str__(self) -> str:
        return f"feed at batch {self.last_batch}"
