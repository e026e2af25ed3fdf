"""Importing a mapping never loses anyone's work."""

import csv
import io

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from matching.decisions import decide, open_matching, undo
from matching.exports import export_matching
from matching.files.items import Item
from matching.files.mappings import MappingFile, read_mapping
from matching.imports import Effect, apply_import, compare, draft_import, read_file, undo_import
from matching.models import Matching
from matching.results import refresh
from matching.taxonomies import store_taxonomy
from romulus.errors import UserError
from tests.factories import finish_runs
from tests.matching.samples import SOURCE, TARGET, as_csv


def preview(client, matching, content):
    return client.post(f"/matching/{matching.pk}/imports/", {"file": SimpleUploadedFile("m.csv", content)}, follow=True)


def confirm(client, page, **choices):
    return client.post(page.request["PATH_INFO"], {"seen": page.context["seen"], **choices}, follow=True)


def exported(matching, file_format="csv"):
    return export_matching(matching, file_format).getvalue()


def edited(content, **changes):
    """As a spreadsheet saves it, with the cells of some rows changed."""
    rows = list(csv.DictReader(io.StringIO(content.decode("utf-8-sig")), delimiter=";"))
    text = io.StringIO()
    writer = csv.DictWriter(text, rows[0], delimiter=";")
    writer.writeheader()
    writer.writerows(row | changes.get(row["id"], {}) for row in rows)
    return text.getvalue().encode("cp1252")


def imported(matching, content):
    return apply_import(draft_import(matching, read_file(io.BytesIO(content), matching.source, matching.target)))


def test_an_import_is_previewed_keeps_corrections_and_can_be_undone(matching, person, client_as):
    client = client_as("annotator")
    decide(matching, "S2", "T7", person("annotator", "colleague"))
    page = preview(client, matching, b"source,target\nS2,T8\nS4,T5")
    assert "contradicts what people decided for 1 leaf" in page.text and "colleague" in page.text
    assert matching.decisions.answers() == {1: [6]}
    confirm(client, page)
    assert matching.decisions.answers() == {1: [6], 3: [4]}
    assert "already imported" in confirm(client, page, conflicts="replace").text

    confirm(client, preview(client, matching, b"source,target\nS2,T8\nS5,T4"), conflicts="replace")
    assert matching.decisions.answers() == {1: [7], 3: [4], 4: [3]}
    decide(matching, "S5", "T3", person("annotator", "colleague"))
    address = f"/matching/{matching.pk}/imports/{matching.imports.applied()[0].pk}/undo/"
    assert client_as("annotator", "colleague").post(address).status_code == 403
    client_as("annotator").post(address)
    assert matching.decisions.answers() == {1: [6], 3: [4], 4: [2]}


@pytest.mark.parametrize("undoing", [False, True])
def test_what_changed_since_the_preview_is_shown_before_it_is_replaced(matching, person, client_as, undoing):
    client, colleague = client_as("annotator"), person("annotator", "colleague")
    decide(matching, "S2", "T1", colleague)
    shown = decide(matching, "S2", "T7", colleague)
    page = preview(client, matching, b"source,target\nS2,T8")
    undo(matching, shown.key, colleague) if undoing else decide(matching, "S2", "T1", colleague)
    again = confirm(client, page, conflicts="replace")
    assert "check it again" in again.text
    assert matching.decisions.answers() == {1: [0]}
    decide(matching, "S5", "T3", colleague)  # the file says nothing of this one
    confirm(client, again, conflicts="replace")
    assert matching.decisions.answers() == {1: [7], 4: [2]}


def test_reopening_a_pair_keeps_its_scoring_and_previews_its_mapping(matching, person, client_as):
    client = client_as("annotator")
    client.post(f"/matching/{matching.pk}/scoring/", {"scoring": "paper"})
    decide(matching, "S2", "T7", person("annotator"))
    pair = {"source": matching.source_id, "target": matching.target_id, "scoring": "blend"}
    page = client.post("/matching/", pair | {"mapping": SimpleUploadedFile("m.csv", b"from,to\nS2,T8")}, follow=True)
    assert "still suggests from: Earlier cases only" in page.text and "contradicts" in page.text
    assert (Matching.objects.get().scoring, matching.decisions.answers()) == ("paper", {1: [6]})
    confirm(client, page, cancel="")
    assert not matching.imports.exists()


def test_the_screen_opens_although_its_run_ends_and_is_deleted_meanwhile(matching, client_as, monkeypatch):
    open_matching(matching.source, matching.target, scoring="paper")

    def overtaken(pk):
        results = refresh(pk)
        monkeypatch.undo()
        finish_runs()
        return results

    monkeypatch.setattr("matching.views.screen.refresh", overtaken)
    assert client_as("annotator").get(f"/matching/{matching.pk}/").status_code == 200


ANSWERS = st.dictionaries(st.integers(0, 5), st.lists(st.integers(0, 4), max_size=3, unique=True), min_size=1)
AWKWARD = [Item("01", "=Un | deux"), Item("1,5", "-Trois; quatre"), Item("a|b", "Cinq  six"), *TARGET[:2]]


@settings(max_examples=12, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
@given(ANSWERS, st.sampled_from(["csv", "xlsx", "jsonl"]))
def test_an_export_reads_back_with_every_target_and_changes_nothing(db, answers, file_format):
    matching = open_matching(store_taxonomy("Ours", SOURCE), store_taxonomy("Awkward", AWKWARD))
    finish_runs()
    upload = draft_import(matching, MappingFile(answers))
    apply_import(upload)
    mapping = read_file(io.BytesIO(exported(matching, file_format)), matching.source, matching.target)
    assert mapping.answers == answers
    assert {change.effect for change in compare(matching, mapping)} == {Effect.UNCHANGED}
    undo_import(upload)


def test_an_export_of_the_first_release_drops_no_target(matching):
    imported(matching, b"source,target\nS4,T5\nS4,T6")
    imported(matching, b"id;code;label;decision\nS4;T5;Pose de carrelage;validated")
    assert matching.decisions.answers() == {3: [4, 5]}


def test_an_export_is_read_with_its_columns_respelled():
    content = b"ID,Code,Decision,Other Codes\nS4,T5,validated,T6"
    assert read_mapping(io.BytesIO(content), SOURCE, TARGET) == {3: [4, 5]}


def test_what_is_corrected_in_an_export_is_taken(matching, person):
    decide(matching, "S2", "T7", person("annotator"))
    decide(matching, "S3", None, person("annotator"))
    changes = {"S1": {"code": "T2"}, "S2": {"code": "t8"}, "S3": {"code": "T7"}, "S6": {"code": "T4"}}
    imported(matching, edited(exported(matching), **changes, S4={"code": "T5, T6"}))
    assert matching.decisions.answers() == {0: [1], 1: [7], 2: [6], 3: [4, 5], 5: [3]}


def test_a_suggestion_is_accepted_or_refused_by_its_decision(matching):
    imported(matching, edited(exported(matching), S1={"decision": "Validé"}, S5={"decision": "no_category"}))
    assert matching.decisions.answers() == {0: [0], 4: []}


def test_an_old_export_does_not_take_back_later_work(matching, person):
    decide(matching, "S2", "T7", person("annotator"))
    old = edited(exported(matching), S1={"code": "T2"})
    for source in ("S1", "S2"):
        decide(matching, source, "T8", person("annotator", "colleague"))
    assert [change.effect for change in imported(matching, old)] == [Effect.CONFLICT] * 2
    assert matching.decisions.answers() == {0: [7], 1: [7]}


def test_all_unknown_codes_are_reported_at_once():
    with pytest.raises(UserError, match=r"Row 3: “S9” is not.*target taxonomy: “X” \(row 2\), “Y” \(row 4\)\.$"):
        read_mapping(io.BytesIO(b"source,target\nS1,X\nS9,T1\nS2,Y\nS3,X"), SOURCE, TARGET)


def test_the_command_previews_keeps_replaces_and_undoes(matching, person, tmp_path, capsys):
    files = {"Ours.csv": as_csv(SOURCE), "Theirs.csv": as_csv(TARGET), "m.csv": b"source,target\nS2,T8\nS4,T5"}
    for name, content in files.items():
        (tmp_path / name).write_bytes(content)
    paths = [tmp_path / name for name in files]
    decide(matching, "S2", "T7", person("annotator", "colleague"))
    call_command("import_mapping", *paths, "--dry-run")
    assert "S2: T7 by colleague stays, although the file says T8" in capsys.readouterr().err
    assert matching.decisions.answers() == {1: [6]}
    call_command("import_mapping", *paths, "--replace")
    assert matching.decisions.answers() == {1: [7], 3: [4]}
    call_command("import_mapping", "--undo", capsys.readouterr().err.split()[-1])
    assert matching.decisions.answers() == {1: [6]}
