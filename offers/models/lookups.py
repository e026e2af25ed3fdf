"""Narrow tables, written once per text, by which offers are found again."""

from django.db import models


class TitleWords(models.Model):
    """An offer's title, folded for searching. On PostgreSQL, a migration adds a full-text index."""

    offer = models.OneToOneField("offers.Offer", models.CASCADE, primary_key=True, related_name="title_words")
    words = models.TextField()  # each after a space

    def __str__(self) -> str:
        return self.words


class GroupFingerprint(models.Model):
    """The fingerprint of the first offer in a group of reposts."""

    group = models.BigIntegerField(primary_key=True)
    key_0 = models.BigIntegerField(db_index=True)
    key_1 = models.BigIntegerField(db_index=True)
    key_2 = models.BigIntegerField(db_index=True)
    signature = models.BinaryField()

    def __str__(self) -> str:
        return f"fingerprint of group {self.group}"
