from datetime import timedelta

import pytest

from correctness.models import Policy, System
from offers.models import Offer
from review import activity
from review.candidates import Selection
from review.queue import claim
from tests.factories import JOBS, make_offer


@pytest.fixture(autouse=True)
def same_day(monkeypatch):
    """Today's counts go on if midnight passes during a test."""
    today = activity._midnight()
    monkeypatch.setattr(activity, "_midnight", lambda days_ago=0: today - timedelta(days=days_ago))


@pytest.fixture
def waiting(edition):
    """waiting("D1102", correctness=0.4) stores an offer that waits for a person; `audit=True`, an assigned audit."""
    shares = {"audit_mode": "fixed", "certified_audit_share": 0, "uncertified_audit_share": 0}
    Policy.objects.filter(system=System.OFFERS).update(mode=Policy.Mode.OFF, **shares)

    def make(code="D1102", text=None, **fields):
        stored = {name: fields.pop(name) for name in ("group", "origin", "urgent") if name in fields}
        offer = make_offer(text or JOBS[code], **stored)
        if fields.get("audit"):
            fields = {"status": Offer.Status.AUTO, "threshold": 0.9, "correctness": 0.987} | fields
        Offer.objects.filter(pk=offer.pk).update(**fields)
        offer.refresh_from_db()
        return offer

    return make


@pytest.fixture
def ann(person):
    return person("annotator", "ann")


@pytest.fixture
def bob(person):
    return person("annotator", "bob")


@pytest.fixture
def served():
    """The offers that a person gets, in order."""
    return lambda user, count=1, **chosen: [lease.offer for lease in claim(user, Selection(**chosen), count)]


@pytest.fixture
def no_decoys(monkeypatch):
    monkeypatch.setattr("review.candidates.HIDDEN_SHARE", 0)
