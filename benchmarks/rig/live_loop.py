"""An installation in this process, with offers' known codes as its annotator. Import it once Django is set up."""

import io
import json
import random
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import F

from categorizer.models import LedgerEntry
from categorizer.training import train_version
from categorizer.versions import active_version, load_model, model_of
from correctness.models import Policy, System
from correctness.policy import policy_of
from offers.importing.uploads import import_file
from offers.models import Assignment, Offer
from offers.records import OFFER_FIELDS
from review.actions import decide
from review.candidates import Selection
from review.queue import claim
from romulus.background.models import Run
from romulus.background.runs import execute

ARRIVING, LONGEST_FALL = 250, 30_000  # offers at a time, and in all
PRIME = 2**31 - 1

Row = dict[str, Any]


class Site:
    def __init__(self) -> None:
        self.annotator = User.objects.create(username="annotator")
        self.accepted: dict[str, list[str]] = {}

    @property
    def policy(self) -> Policy:
        return policy_of(System.OFFERS)

    @property
    def sampled(self) -> int:
        return LedgerEntry.objects.answered().count()

    @contextmanager
    def trial(self) -> Iterator[None]:
        """Whatever happens inside is undone."""
        with transaction.atomic():
            yield
            transaction.set_rollback(True)
        load_model.cache_clear()

    def receive(self, rows: list[Row]) -> None:
        named = {str(len(self.accepted) + at): row for at, row in enumerate(rows)}
        self.accepted |= {name: row["accepted_parents"] for name, row in named.items()}
        lines = ({"id": name} | {field: row.get(field) for field in OFFER_FIELDS} for name, row in named.items())
        import_file(io.BytesIO("\n".join(map(json.dumps, lines)).encode()), "offers.jsonl", source="benchmark")
        self._work()

    def shuffle(self, seed: int) -> None:
        """The draw follows the groups' numbers, so each run gives them others."""
        Offer.objects.update(group=F("group") % PRIME * random.Random(seed).randrange(1, PRIME) % PRIME * 2**32)

    def review(self, count: int) -> None:
        for _ in range(count):
            for lease in claim(self.annotator, Selection()):
                self._decide(lease.offer)

    def train(self) -> None:
        train_version()
        self._work()

    def answers(self) -> tuple[np.ndarray, np.ndarray]:
        """Each stored offer's Ĉ, and whether it is right: out of fold, if the model was trained on it."""
        version, offers = active_version(), list(Offer.objects.with_text())
        held_out = {row[0]: row[1:] for row in version.assessments.values_list("group", "correctness", "codes")}
        found = [
            (offer, *held_out.get(offer.group, (prediction.correctness, [prediction.code])))
            for offer, prediction in zip(offers, model_of(version.pk).predict([o.text for o in offers]), strict=True)
        ]
        right = [not set(codes[:1]).isdisjoint(self.accepted[offer.external_id]) for offer, _, codes in found]
        return np.array([correctness for _, correctness, _ in found]), np.array(right)

    def fall(self, rows: list[Row], kept: float, seed: int) -> float:
        """Offers keep coming, and only this share of right assignments stays right. How many until it is refuted?"""
        chance, before = random.Random(seed), Assignment.objects.count()
        for _ in range(LONGEST_FALL // ARRIVING):
            self.receive(chance.choices(rows, k=ARRIVING))
            for offer in Offer.objects.filter(audit=True, queued=True).order_by("pk"):
                self._decide(offer, contradict=offer.status == Offer.Status.AUTO and chance.random() > kept)
            if self.policy.refuted:
                return Assignment.objects.count() - before
        return np.inf

    def _decide(self, offer: Offer, *, contradict: bool = False) -> None:
        accepted = self.accepted[offer.external_id]
        codes = [offer.suggested_code] if offer.suggested_code in accepted else accepted[:1]
        decide(self.annotator, offer.pk, [] if contradict else codes)
        self._work()

    def _work(self) -> None:
        while run := Run.objects.claimable().order_by("pk").first():
            execute(run.pk)
