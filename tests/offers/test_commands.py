import gzip
import io
import json

import pytest
from django.core.management import CommandError, call_command

from offers.models import Import, Offer
from offers.records import OfferText
from tests.offers.files import BAKER, MASON, as_csv, row

# The commands finish their work as transactions commit.
pytestmark = pytest.mark.django_db(transaction=True)
CONTRACT = ["id", "title", "code", "label", "correctness", "decision", "model", "suggestions"]


@pytest.fixture
def offers_file(tmp_path):
    path = tmp_path / "offres.csv"
    path.write_bytes(as_csv([row("02", MASON), row("x", OfferText()), row("", BAKER)]))
    return str(path)


def test_import_then_export_keeps_the_order_of_the_file(edition, offers_file, tmp_path, capsys):
    call_command("import_offers", offers_file)
    said = capsys.readouterr()
    assert "3 rows, 2 created, 0 updated, 0 unchanged, 1 rejected" in said.out
    assert "Row 3 rejected" in said.err
    out = tmp_path / "out.jsonl"
    for options, codes in (([], ["F1703", "D1102"]), (["--filter", "q=maçonne"], ["F1703"])):
        call_command("export", str(out), *options)
        rows = [json.loads(line) for line in out.read_text().splitlines()]
        assert ([found["code"] for found in rows], list(rows[0])[:8]) == (codes, CONTRACT)


def test_categorize_answers_every_row_and_stores_nothing(edition, offers_file, capsys):
    call_command("categorize", offers_file)
    mason, empty, baker = map(json.loads, capsys.readouterr().out.splitlines())
    assert (list(mason)[:8], mason["id"], mason["code"], len(mason["suggestions"])) == (CONTRACT, "02", "F1703", 5)
    assert (empty["id"], empty["code"], empty["correctness"], empty["decision"]) == ("x", None, 0, "review")
    assert baker["id"] == BAKER.digest()
    assert not (Offer.objects.exists() or Import.objects.exists())


def test_categorize_works_before_any_setup_and_says_so(offers_file, capsys):
    call_command("categorize", offers_file)
    said = capsys.readouterr()
    assert json.loads(said.out.splitlines()[0])["code"] == "F1703"
    assert "model-written starter" in said.err


def test_categorize_returns_the_users_own_file_from_a_pipe(edition, tmp_path, monkeypatch):
    content = f'cp,Poste,note\n01001,{MASON.title},"a, b"\n75001,,\n'
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(gzip.compress(content.encode()))))
    call_command("categorize", "-", "--keep-columns", "--output", str(tmp_path / "out.csv"))
    header, mason, empty = (tmp_path / "out.csv").read_text().splitlines()
    assert header.startswith('"cp","Poste","note","romulus_code"')
    assert mason.startswith(f'"01001","{MASON.title}","a, b","F1703"')
    assert empty.startswith('"75001","","",""')


def test_an_import_dates_its_offers_in_the_order_that_a_late_row_shows(edition, tmp_path):
    rows = [row(str(number), MASON, date="03/04/2026") for number in range(101)] + [row("z", BAKER, date="03/25/2026")]
    (tmp_path / "us.csv").write_bytes(as_csv(rows))
    call_command("import_offers", str(tmp_path / "us.csv"))
    assert {str(day) for day in Offer.objects.values_list("posted_on", flat=True)} == {"2026-03-04", "2026-03-25"}


def test_a_mistake_is_one_clear_line(edition, offers_file, tmp_path):
    for arguments, cause in [
        (["import_offers", str(tmp_path / "missing.csv")], "No such file"),
        (["import_offers", offers_file, "--map", "title=poste"], "no column “poste”"),
        (["categorize", offers_file, "--output", "out.pdf"], "must end in"),
        (["export", str(tmp_path / "missing" / "out.csv")], "Cannot write"),
        (["export", "out.csv", "--filter", "status=maybe"], "status"),
        (["export", "out.csv", "--import", "99"], "no import 99"),
    ]:
        with pytest.raises(CommandError, match=cause):
            call_command(*arguments)
