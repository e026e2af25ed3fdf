import io

import pytest
from django.core.exceptions import PermissionDenied
from django.db import OperationalError

from offers.importing import pipeline
from offers.importing.uploads import import_file
from offers.models import Decision, FileChunk, Import, Offer
from offers.records import OfferText
from offers.validations import validations
from ontology.catalogue import active_catalogue
from ontology.starter import known_parents
from romulus.background.models import Run
from romulus.errors import UserError
from tests.factories import JOBS, finish_runs, record_decision
from tests.offers.files import BAKER, MASON, NURSE, as_csv, counts, imported, row

pytestmark = pytest.mark.usefixtures("edition")


def offer(identifier):
    return Offer.objects.get(external_id=identifier)


def test_counts_add_up_and_the_good_rows_go_in():
    upload = imported([row("007", BAKER), row("8", OfferText()), row("007", BAKER), row("007", MASON), row("7", NURSE)])
    assert counts(upload) == (2, 0, 1, 2)
    assert dict(upload.rows.filter(offer=None).values_list("number", "reason")) == {
        3: "It has neither a title nor a description.",
        5: "Row 2 has the same id and another text.",
    }
    assert (offer("007").code, offer("7").code) == ("D1102", "J1506")
    assert not FileChunk.objects.exists()


@pytest.mark.parametrize("ids", [["1", "2", "1"], ["", "", ""]])
def test_importing_twice_adds_nothing_even_under_another_name(monkeypatch, ids):
    monkeypatch.setattr(pipeline, "BATCH_ROWS", 2)
    rows = list(map(row, ids, [BAKER, MASON, NURSE]))
    created, _, _, rejected = counts(imported(rows))
    assert counts(imported(rows, "offres (1).csv")) == (0, 0, created, rejected)


def test_ids_from_different_sources_do_not_collide():
    imported([row("1", BAKER)], "apec.csv")
    imported([row("1", MASON)], "indeed.csv")
    imported([row("1", BAKER)], "apec.csv", source="agency")
    assert sorted(Offer.objects.values_list("source", flat=True)) == ["agency", "apec", "indeed"]


def test_another_file_with_the_same_name_and_row_numbers_for_ids_overwrites_nothing():
    jobs = list(JOBS.values())
    imported(list(map(row, "123", jobs[:3])), "export.csv")
    other = imported(list(map(row, "123", jobs[3:])), "export.csv")
    assert (other.source, counts(other)) == ("export (2)", (3, 0, 0, 0))


def test_new_text_is_scored_again_and_a_decision_is_kept_and_flagged(person):
    imported([row("1", BAKER), row("2", NURSE)])
    record_decision(offer("2").pk, ["J1506"], user=person("annotator"))
    assert counts(imported([row("1", MASON), row("2", JOBS["M1203"])])) == (0, 2, 0, 0)
    assert (offer("1").code, offer("1").text, offer("1").text_changed) == ("F1703", MASON, False)
    assert (offer("2").code, offer("2").status, offer("2").queued) == ("M1203", "review", True)
    assert (offer("2").text_changed, offer("2").decision.text) == (True, NURSE)


def test_a_repost_inherits_a_decision_without_adding_to_the_validations(person):
    imported([row("1", BAKER)])
    decision = record_decision(offer("1").pk, ["D1104"], user=person("annotator"))
    imported([row("x", BAKER._replace(title="BOULANGER (F/H)")), row("y", OfferText(BAKER.title))], "other.csv")
    assert (offer("x").decision, offer("x").code, offer("y").decision) == (decision, "D1104", None)
    assert len(validations(active_catalogue())) == 1


def test_an_interrupted_import_takes_up_where_it_stopped(monkeypatch):
    def lose_the_database(upload, **kwargs):
        raise OperationalError

    monkeypatch.setattr(pipeline, "BATCH_ROWS", 3)
    upload = import_file(io.BytesIO(as_csv([row(code, text) for code, text in JOBS.items()])), "offres.csv")
    pipeline.batch_stored.connect(lose_the_database)
    with pytest.raises(OperationalError):
        finish_runs()
    pipeline.batch_stored.disconnect(lose_the_database)
    assert Offer.objects.count() == 3
    Run.objects.update(state=Run.State.QUEUED)
    finish_runs()
    upload.refresh_from_db()
    assert (upload.status, counts(upload)) == ("done", (8, 0, 0, 0))
    assert not Offer.objects.filter(status="pending").exists()


def test_a_file_damaged_far_down_is_refused_whole():
    jobs = "".join(f"<job><id>{number}</id><title>Maçon</title><x>{'x' * 900}</x></job>" for number in range(700))
    upload = imported(f"<jobs>{jobs}<job>".encode(), "flux.xml")
    assert (upload.status, Offer.objects.count(), FileChunk.objects.count()) == ("failed", 0, 0)
    assert "The XML is damaged" in upload.error


def test_chosen_columns_are_remembered_for_the_same_header():
    with pytest.raises(UserError, match="alpha, beta"):
        imported([{"alpha": "Zythum", "beta": "x"}])
    assert not Import.objects.exists()
    imported([{"alpha": "Zythum", "beta": "x"}], chosen={"title": ["alpha"]})
    assert imported([{"alpha": "Boucher", "beta": "y"}]).offers.get().title == "Boucher"


def test_codes_enter_the_validations_only_when_asked():
    rows = [row("1", BAKER, code="d1102, D1104"), row("2", MASON, code="Z9999"), row("3", NURSE, code="")]
    imported(rows)
    assert not Decision.objects.exists()
    upload = imported(rows, validated=True)
    assert (counts(upload), upload.validations, upload.unknown_codes) == ((0, 1, 2, 0), 1, ["Z9999"])
    assert [(v.codes, v.fair) for v in validations(active_catalogue())] == [(("D1102", "D1104"), True)]
    assert (imported(rows, validated=True).validations, Decision.objects.count()) == (0, 1)


def test_a_rome_4_code_folds_onto_its_parent():
    child = next(child for child, parent in known_parents().items() if parent == "M1203" != child)
    imported([row("1", JOBS["M1203"], code=child)], validated=True)
    assert offer("1").decision.codes == ["M1203"]


def test_validations_reach_stored_reposts_but_never_undo_a_persons_correction(person):
    imported([row("repost", BAKER)], "other.csv")
    rows = [row("1", BAKER, code="D1104"), row("2", MASON, code="D1101")]
    imported(rows, validated=True)
    assert offer("repost").code == "D1104"
    record_decision(offer("2").pk, ["F1703"], user=person("annotator"))
    assert (imported(rows, validated=True).warnings, offer("2").code) == (1, "F1703")


def test_the_models_own_assignments_are_not_validations():
    assert imported([row("1", BAKER, code="D1102", decision="auto")], validated=True).validations == 0


def test_validations_need_an_admin_and_a_column_of_codes(person):
    with pytest.raises(PermissionDenied):
        imported([row("1", BAKER, code="D1102")], validated=True, user=person("recruiter"))
    with pytest.raises(UserError, match="ROME codes"):
        imported([row("1", BAKER)], validated=True)
