"""An import never harms another."""

import io

import pytest

from offers.deletion import consequences, delete_import, delete_offers
from offers.exports import export_own_file, export_problems
from offers.importing.sources import first_records, forecast
from offers.models import Decision, EarlierText, Import, Offer, RowContent, StoredText
from offers.reading import OfferFile
from offers.records import OfferText
from offers.validations import judged_texts, validations
from ontology.catalogue import active_catalogue
from romulus.tables import table_chunks
from tests.factories import JOBS, finish_runs, record_decision
from tests.offers.files import BAKER, MASON, NURSE, as_csv, counts, imported, row

pytestmark = pytest.mark.usefixtures("edition")
TEXTS = list(JOBS.values())
V1 = [row("1", BAKER), row("2", MASON), row("3", NURSE)]
V2 = [row("1", BAKER), row("2", JOBS["M1203"]), row("4", JOBS["G1602"])]


def offer(identifier):
    return Offer.objects.get(external_id=identifier)


def download(upload):
    return list(export_own_file(upload).rows)


def answers(upload):
    return [(found["romulus_code"], found["romulus_decision"]) for found in download(upload)]


def delete(upload):
    delete_import(upload)
    finish_runs()


def learned():
    return [(text, found.codes) for found, text in judged_texts(validations(active_catalogue()))]


@pytest.fixture
def decide(person):
    return lambda identifier, code: record_decision(offer(identifier).pk, [code], user=person("annotator"))


def test_deleting_one_of_two_imports_of_a_file_leaves_the_other_whole(person, decide):
    first, second = (imported(V1, user=person("recruiter", name)) for name in "AB")
    decide("1", "D1104")
    before = download(second)
    assert consequences(first) == (0, 3, 0, 0, 0)
    delete(first)
    assert download(second) == before
    assert {found.origin for found in Offer.objects.all()} == {second}


def test_deleting_the_first_version_leaves_the_second_whole():
    first, second = imported(V1), imported(V2)
    before = download(second)
    delete(first)
    assert download(second) == before
    assert set(StoredText.objects.values_list("title", flat=True)) == {cells["title"] for cells in V2}


def test_deleting_the_second_version_brings_back_the_text_and_answers_of_the_first(decide):
    first = imported(V1)
    decide("2", "D1101")
    before = download(first)
    second = imported([*V2, row("3", JOBS["N4101"])], source=first.source)
    decide("2", "M1203")
    assert consequences(second) == (1, 3, 2, 1, 0)
    delete(second)
    assert download(first) == before
    assert [(found.text, found.code) for found in Offer.objects.order_by("pk")] == [
        (BAKER, "D1102"),
        (MASON, "D1101"),
        (NURSE, "J1506"),
    ]
    assert (learned(), StoredText.objects.count(), EarlierText.objects.count()) == ([(MASON, ("D1101",))], 3, 0)


def test_the_warning_counts_every_decision_that_a_deletion_erases(decide):
    upload = imported(V1)
    decide("1", "D1104")
    decide("1", "D1102")
    assert consequences(upload).decisions == Decision.objects.count() == 2
    delete(upload)
    assert not Decision.objects.exists()


def test_a_decision_on_a_slight_edit_goes_with_that_edit(decide):
    imported([row("1", BAKER)])
    decide("1", "D1102")
    second = imported([row("1", BAKER._replace(title="Boulanger (F/H)"))])
    decide("1", "D1104")
    delete(second)
    assert learned() == [(BAKER, ("D1102",))]


def test_wrong_codes_and_their_text_go_with_the_import_that_brought_them():
    first = imported(V1)
    before = download(first)
    wrong = imported([cells | {"code": "N4101"} for cells in V2], validated=True)
    assert consequences(wrong).validations == len(learned()) == 3
    delete(wrong)
    assert (download(first), Decision.objects.count()) == (before, 0)


def test_a_validation_lasts_while_another_import_repeats_it():
    rows = [row("1", BAKER, code="D1104")]
    first, second = imported(rows, validated=True), imported(rows, validated=True)
    delete(first)
    assert (learned(), Decision.objects.get().source_import) == ([(BAKER, ("D1104",))], second)
    delete(second)
    assert learned() == []


def test_a_decision_outlives_its_offer_when_another_import_holds_a_repost(decide):
    first = imported([row("1", BAKER)], source="apec")
    repost = BAKER._replace(title="BOULANGER (F/H)")
    second = imported([row("x", repost)], source="indeed")
    decide("1", "D1104")
    assert consequences(first).decisions == 0
    delete(first)
    assert (answers(second), learned()) == ([("D1104", "validated")], [(repost, ("D1104",))])


def test_each_row_gets_the_answer_for_its_own_text(decide):
    first = imported(V1)
    decide("3", "D1101")
    before = download(first)
    second = imported([row("2", JOBS["M1203"]), row("3", JOBS["G1602"])])
    assert download(first) == before
    assert [code for code, _ in answers(second)] == ["M1203", "G1602"]


def test_a_text_that_was_replaced_before_it_was_scored_still_gets_its_answer():
    first = imported([row("1", BAKER)])
    imported([row("1", MASON)])
    EarlierText.objects.all().delete()
    assert answers(first) == [("D1102", "auto")]


def test_a_validated_offer_with_a_new_text_is_to_be_reviewed(client_as, decide):
    imported([row("1", BAKER)])
    decide("1", "D1102")
    [again] = download(imported([row("1", MASON)]))
    assert (again["romulus_code"], again["romulus_decision"], again["romulus_decided_by"]) == ("F1703", "review", None)
    assert list(client_as("recruiter").get("/offers/?status=review").context["offers"]) == [offer("1")]
    assert answers(imported([row("1", BAKER)])) == [("D1102", "validated")]


def test_a_person_stands_against_a_validated_repost(decide):
    imported([row("1", BAKER)], source="apec")
    decide("1", "D1104")
    upload = imported([row("x", BAKER, code="D1102")], source="history", validated=True)
    assert (upload.warnings, answers(upload), learned()) == (1, [("D1104", "validated")], [(BAKER, ("D1104",))])


def test_importing_a_file_again_stores_neither_its_texts_nor_its_cells_again():
    for source in ("apec", "apec", "indeed"):
        imported(V1, source=source)
    assert (Offer.objects.count(), StoredText.objects.count(), RowContent.objects.count()) == (6, 3, 3)


def test_cells_hold_no_second_copy_of_their_text():
    words = " ".join(f"mot{number**3}" for number in range(400))
    upload = imported([row("1", OfferText("Maçon", f"<p>{words}</p>"), export="2026-01-01")])
    assert len(RowContent.objects.get().packed_cells) < len(words) / 10
    assert download(upload)[0]["description"] == f"<p>{words}</p>"


def test_an_offer_is_urgent_while_an_urgent_import_holds_it():
    imported(V1)
    rushed = imported(V1[:1], urgent=True)
    assert offer("1").urgent
    delete(rushed)
    assert not offer("1").urgent


def test_deleting_an_offer_erases_its_earlier_texts_too():
    imported(V1), imported(V2)
    delete_offers([offer("2").pk])
    assert not StoredText.objects.filter(title__in=[MASON.title, JOBS["M1203"].title]).exists()


@pytest.mark.parametrize("name", ["export.csv", "autre.csv"])
@pytest.mark.parametrize("size", [3, 4])
def test_a_title_in_common_is_no_evidence_of_a_source(name, size):
    titles = [OfferText(text.title) for text in TEXTS]
    imported(list(map(row, "1234", titles[:size])), "export.csv")
    other = imported(list(map(row, "1234", [titles[0], *titles[5 : 4 + size]])), name)
    assert counts(other) == (size, 0, 0, 0)


def test_one_shared_id_is_no_evidence_either():
    imported([row("2", OfferText("Comptable"))], "apec.csv")
    assert imported(list(map(row, "1234", [BAKER, OfferText("Comptable"), MASON, NURSE])), "indeed.csv").created == 4


def test_a_file_name_is_no_evidence_between_two_people(person):
    imported([row("1", BAKER)], "export.csv", user=person("recruiter", "A"))
    assert imported([row("1", MASON)], "export.csv", user=person("recruiter", "B")).source == "export (2)"


def test_a_source_is_recognised_under_another_name_below_its_new_offers():
    imported(list(map(row, "abc", TEXTS)), "lundi.csv")
    news = [row(f"new-{number}", OfferText(f"Poste {number}")) for number in range(120)]
    assert imported([*news, *map(row, "abc", TEXTS)], "mardi.csv").source == "lundi"


def test_the_two_shared_exports_give_twenty_offers(shared):
    for folder in ("first", "second"):
        assert imported((shared / f"cases/sources/{folder}/export.csv").read_bytes(), "export.csv").created == 10


@pytest.mark.parametrize(("name", "added_columns"), [("corrigé.csv", True), ("offres-rejected (1).csv", False)])
def test_mended_rows_join_the_source_of_their_file(name, added_columns):
    first = imported([row("1", BAKER), row("2", OfferText())])
    columns, [rejected] = export_problems(first)
    columns = [column for column in columns if added_columns or not column.startswith("romulus_")]
    mended = b"".join(table_chunks("csv", columns, [rejected | row("2", MASON)]))
    assert imported(mended, name).source == first.source
    assert counts(imported([row("1", BAKER), row("2", MASON)])) == (0, 0, 2, 0)


def test_an_import_replaces_another_once_it_is_in():
    rows = [{"title": text.title, "description": text.description, "lieu": "Pau"} for text in TEXTS]
    wrong = imported(rows, chosen={"description": ["lieu"]})
    right = imported(rows, chosen={"description": ["description"]}, replaces=wrong.pk)
    assert (list(Import.objects.all()), Offer.objects.count()) == ([right], len(TEXTS))


def test_the_forecast_is_what_then_happens():
    source = imported(V1).source
    rows = [*V2, V2[2], row("4", NURSE), row("5", OfferText())]
    expected = forecast(first_records(OfferFile(io.BytesIO(as_csv(rows)))), source)
    assert tuple(map(expected.get, ("created", "updated", "unchanged", "rejected"))) == counts(imported(rows))


def test_a_batch_takes_as_many_queries_whatever_its_size(django_assert_max_num_queries, monkeypatch):
    monkeypatch.setattr("categorizer.triggers.score_later", lambda ids, bulk: None)
    for version in ("premier", "second"):
        rows = [row(str(n), OfferText(f"Poste {n}", f"{version} {n} " * 9), code="D1102") for n in range(300)]
        with django_assert_max_num_queries(130):
            assert imported(rows, validated=True).validations == 300


def numbered(ids, job):
    return [row(str(number), OfferText(f"{job} {number}")) for number in ids]


def test_a_file_with_no_id_in_common_joins_only_a_source_of_its_sender(person):
    first, second = person("recruiter", "A"), person("recruiter", "B")
    imported(numbered([1, 2, 3], "Maçon"), "export.csv", user=first)
    assert imported(numbered([4, 5, 6], "Serveur"), "export.csv", user=second).source == "export (2)"
    assert counts(imported(numbered(range(1, 7), "Serveur"), "export.csv", user=second)) == (3, 0, 3, 0)
    assert imported(numbered([7, 8], "Maçon"), "export.csv", user=first).source == "export"


@pytest.mark.parametrize(("job", "expected"), [("Serveur", (5, 0, 0, 0)), ("Chef maçon", (3, 2, 0, 0))])
def test_two_ids_in_common_change_offers_only_if_they_are_the_same_jobs(job, expected):
    imported(numbered(range(1, 6), "Maçon"))
    assert counts(imported(numbered(range(4, 9), job))) == expected


@pytest.mark.parametrize(("job", "source"), [("Serveur", "offres (2)"), ("Maçon", "offres")])
def test_ids_below_the_sample_are_compared_before_a_name_is_trusted(job, source, monkeypatch):
    monkeypatch.setattr("offers.importing.sources.SAMPLE_ROWS", 4)
    imported(numbered([1, 2, 3], "Maçon"))
    assert imported(numbered(range(9, 0, -1), job)).source == source


@pytest.mark.parametrize("header", ["Dossier;Besoin;Info\n", ""])
@pytest.mark.parametrize("name", ["offres.csv", "poste.csv"])
def test_mended_rows_are_read_with_the_columns_of_their_file(header, name):
    chosen = {"id": ["Dossier" if header else "1"], "title": ["Besoin" if header else "2"]}
    options = {"chosen": chosen, "header_row": int(bool(header))}
    first = imported(f"{header}X1;Boulanger;Pau\nX2;;Dax\n".encode(), name, **options)
    columns, [rejected] = export_problems(first)
    imported(b"".join(table_chunks("csv", columns, [rejected | {first.columns[1]: "Maçon"}])), "corrigé.csv")
    assert counts(imported(f"{header}X1;Boulanger;Pau\nX2;Maçon;Dax\n".encode(), name, **options)) == (0, 0, 2, 0)


def test_a_returned_file_is_read_with_the_columns_chosen_for_it():
    first = imported(b"Dossier;Besoin\nX1;Boulanger\n", chosen={"id": ["Dossier"], "title": ["Besoin"]})
    assert counts(imported(b"".join(table_chunks("csv", *export_own_file(first))), source="offres")) == (0, 0, 1, 0)


def test_a_rejected_row_keeps_the_answers_that_it_came_with():
    upload = imported([row("1", BAKER, romulus_label=""), row("2", OfferText(), romulus_label="Maçonnerie")])
    assert [problem["romulus_label"] for problem in export_problems(upload).rows] == ["Maçonnerie"]
