"""Rows come back as they were written, through INSERT on SQLite and COPY on PostgreSQL."""

from datetime import date

import pytest
from django.db import IntegrityError, transaction
from django.utils import timezone
from hypothesis import example, given
from hypothesis import strategies as st

from offers.models import Offer
from offers.models.bulk import Among, insert_all, update_all
from offers.models.texts import pack_cells, unpack_cells
from offers.records import OfferText

AWKWARD = [
    "",
    "\\N",
    "\\.",
    "a\n\\.\nb",
    "tab\there",
    "cr\r\nlf",
    "C:\\new\\",
    "100%s",
    "l'été 🥖",
    '"NULL"',
    "NULL",
    "{a,b}",
]
FIELDS = ("title", "suggestions", "correctness", "posted_on", "closed_at", "urgent", "group")


def values(text, number):
    filled = (text, [[text, 0.5]], 1 / 3, date(2026, 1, 31), timezone.now(), True, 2**63 - 1)
    return dict(zip(FIELDS, filled if number % 2 else (text, [], None, None, None, False, 0), strict=True))


def stored():
    return list(Offer.objects.order_by("pk").values("pk", *FIELDS))


@pytest.mark.parametrize("parameters", [30_000, 70])
def test_any_value_is_inserted_and_updated_as_it_is(db, monkeypatch, parameters):
    monkeypatch.setattr("offers.models.bulk.PARAMETERS", parameters)
    rows = [values(text, number) for number, text in enumerate(AWKWARD)]
    offers = [Offer(external_id=row["title"], **row) for row in rows]
    insert_all(offers)
    assert stored() == [{"pk": offer.pk, **row} for offer, row in zip(offers, rows, strict=True)]
    assert Offer.objects.filter(Among("external_id", AWKWARD[1:])).count() == len(AWKWARD) - 1
    assert not Offer.objects.filter(Among("pk", [])).exists()

    changed = [{"pk": offer.pk, **row} for offer, row in zip(offers, reversed(rows), strict=True)]
    update_all([Offer(**row) for row in changed[:-1]], FIELDS)
    update_all([Offer(**changed[-1])], FIELDS)  # alone, so that each value is shared
    assert stored() == changed
    insert_all([Offer(external_id=str(row["pk"]), **row) for row in changed], or_update=FIELDS)
    assert stored() == changed
    assert Offer.objects.create(external_id="next", group=1).pk > offers[-1].pk


def test_a_clash_is_the_error_that_is_retried(db):
    with pytest.raises(IntegrityError), transaction.atomic():
        insert_all([Offer(external_id="1", group=1), Offer(external_id="1", group=2)])


@given(st.dictionaries(st.text(), st.text()), st.none() | st.builds(OfferText, st.text(), st.text()))
@example({"a\nb": "\ud83e", "": "\udd56\r\n\x00", "last": "\r"}, OfferText("\r"))
def test_packed_cells_come_back_in_order(cells, text):
    assert list(unpack_cells(pack_cells(cells, text), text).items()) == list(cells.items())
