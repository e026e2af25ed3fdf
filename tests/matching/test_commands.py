import json

import pytest
from django.core.management import CommandError, call_command

from matching.models import Taxonomy
from tests.matching.samples import SOURCE, TARGET, as_csv


@pytest.fixture
def paths(db, tmp_path):
    for name, taxonomy in (("source", SOURCE), ("target", TARGET)):
        (tmp_path / f"{name}.csv").write_bytes(as_csv(taxonomy))
    return tmp_path / "source.csv", tmp_path / "target.csv"


def match(capsys, *arguments):
    call_command("match", *arguments)
    return [json.loads(line) for line in capsys.readouterr().out.splitlines()]


def test_match_writes_one_row_per_leaf_on_a_new_installation(paths, capsys):
    rows = match(capsys, *paths)
    assert [row["id"] for row in rows] == [item.code for item in SOURCE]
    assert list(rows[0]) == ["id", "title", "code", "label", "correctness", "decision", "model", "suggestions"]
    assert (rows[0]["code"], rows[0]["decision"], len(rows[0]["suggestions"])) == ("T1", "auto", 5)
    assert (rows[-1]["code"], rows[-1]["correctness"], rows[-1]["decision"]) == (None, 0, "review")
    assert not Taxonomy.objects.exists()


def test_match_reads_no_code(paths, capsys):
    expected = [(row["label"], row["correctness"]) for row in match(capsys, *paths)]
    paths[0].write_bytes(
        as_csv([item._replace(code=other.code) for item, other in zip(SOURCE, TARGET[::-1], strict=False)])
    )
    assert [(row["label"], row["correctness"]) for row in match(capsys, *paths)] == expected


def test_an_imported_mapping_guides_the_next_match(paths, tmp_path, capsys):
    (tmp_path / "mapping.csv").write_text("source_code,target_code\nS2,T7\n")
    call_command("import_mapping", *paths, tmp_path / "mapping.csv")
    assert match(capsys, *paths)[1]["code"] == match(capsys, *paths, "--scoring", "paper")[1]["code"] == "T7"


def test_match_writes_a_spreadsheets_csv(paths, tmp_path):
    call_command("match", *paths, "--output", tmp_path / "out.csv")
    assert '"S1";"Comptabilité générale";"T1"' in (tmp_path / "out.csv").read_text(encoding="utf-8")


def test_a_mistake_names_its_file_and_row(paths):
    paths[1].write_text("code,label\nA,Un\nA,Deux\n")
    with pytest.raises(CommandError, match=r"target\.csv: Row 3: duplicate code"):
        call_command("match", *paths)
