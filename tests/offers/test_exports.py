import io

import pytest
from django.db import transaction
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from offers.deletion import delete_offers
from offers.exports import export_offers, export_own_file, export_problems, export_validations
from offers.models import Offer
from offers.records import OfferText
from romulus.tables import read_table, table_chunks
from tests.factories import JOBS, record_decision
from tests.offers.files import BAKER, MASON, NURSE, counts, imported, row

pytestmark = pytest.mark.usefixtures("edition")
FORMATS = ["csv", "xlsx", "jsonl"]
awkward = st.text("aé€0'\"=+-@;,\n <>&\0", max_size=15)
rows_of_offers = st.lists(
    st.fixed_dictionaries(
        {
            "id": st.text("0-=a'", max_size=3),
            "title": awkward.map(lambda text: f"{text}é"),
            "description": awkward,
            "profile": awkward,
            "code": st.lists(st.sampled_from(list(JOBS)), max_size=3).map(" ".join),
        }
    ),
    min_size=1,
    max_size=3,
)


def as_file(export, file_format):
    return b"".join(table_chunks(file_format, *export))


def stored():
    offers = Offer.objects.with_text().order_by("pk")
    return [(offer.source, offer.external_id, offer.text, offer.decision and offer.decision.codes) for offer in offers]


def erase_all():
    delete_offers(list(Offer.objects.values_list("pk", flat=True)))


@pytest.mark.parametrize("file_format", FORMATS)
@settings(max_examples=8, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(rows=rows_of_offers)
def test_an_export_imports_back_as_the_same_offers(file_format, rows):
    with transaction.atomic():
        imported(rows, validated=True)
        before = stored()
        content = as_file(export_offers(Offer.objects.all(), file_format), file_format)
        assert counts(imported(content, "again")) == (0, 0, len(before), 0)
        erase_all()
        imported(content, "elsewhere", validated=True)
        assert stored() == before
        transaction.set_rollback(True)


@pytest.mark.parametrize("file_format", FORMATS)
def test_the_validations_move_to_another_installation_without_loss(person, file_format):
    imported([row("1", BAKER, code="D1104 D1102")], "fair.csv", validated=True)
    imported([row("1", MASON), row("2", NURSE), row("3", JOBS["M1203"])], "apec.csv")
    Offer.objects.update(audit=False)
    record_decision(Offer.objects.get(title=MASON.title).pk, [], user=person("annotator"))
    record_decision(Offer.objects.get(title=NURSE.title).pk, ["J1506"], user=person("annotator"))
    imported([row("2", JOBS["D1101"])], "apec.csv")
    before = list(export_validations().rows)
    assert [(r["title"], r["validated_codes"], r["fair"], r["decided_by"]) for r in before] == [
        (BAKER.title, ["D1104", "D1102"], True, "import"),
        (MASON.title, [], False, "annotator"),
        (NURSE.title, ["J1506"], False, "annotator"),
    ]
    content = as_file(export_validations(), file_format)
    erase_all()
    imported(content, "validations", validated=True, user=person("admin"))
    assert list(export_validations().rows) == before


def test_a_recruiter_gets_their_own_file_back_with_the_answers(person):
    rows = [row("2", MASON, ville="<b>Pau</b>"), row("x", OfferText(), ville="Dax"), row("1", BAKER, ville="=Nice")]
    upload = imported([*rows, rows[0]])
    record_decision(Offer.objects.get(external_id="1").pk, ["D1104"], user=person("annotator"))
    table = read_table(io.BytesIO(as_file(export_own_file(upload), "csv")))
    back = [found.cells for found in table]
    assert table.columns[:5] == [*rows[0], "romulus_code"]
    assert [{name: cells[name] for name in rows[0]} for cells in back] == [*rows, rows[0]]
    assert [cells["romulus_code"] for cells in back] == ["F1703", "", "D1104", "F1703"]
    assert (back[1]["romulus_decision"], back[2]["romulus_decided_by"]) == ("rejected", "annotator")
    assert back[0]["romulus_domain"] and back[0]["romulus_correctness"].startswith(("0,", "1,"))


def test_rejected_rows_come_with_their_number_reason_and_cells():
    upload = imported([row("1", BAKER), row("2", OfferText())])
    [problem] = export_problems(upload).rows
    assert (problem["romulus_row"], problem["id"]) == (3, "2")
    assert "neither a title" in problem["romulus_reason"]
