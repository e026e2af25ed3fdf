"""Rules in and out: the command, the page and the API."""

import io

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError, call_command

from categorizer import rules
from categorizer.rule_files import import_rules, new_rule
from categorizer.threshold import change_policy
from offers.models import Offer, TitleRule
from romulus.errors import UserError
from tests.factories import make_offer

pytestmark = pytest.mark.usefixtures("edition")
CLEAN = "title,code,source\nBoulanger,D1104,\nMaçon,F1703,apec\n"
KEPT = [("Boulanger", "", "D1104"), ("Maçon", "apec", "F1703")]


def kept():
    return list(TitleRule.objects.kept().order_by("title").values_list("title", "source", "code"))


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.encode(),
        CLEAN.encode("utf-16"),
        "Nos règles\r\n\r\nIntitulé;Code ROME;Source\r\n Boulanger ;d1104;\r\n;;\r\nMaçon;F 1703;apec\r\n".encode(
            "cp1252"
        ),
        "Origine\tROME\tTitre\n\tD1104 - Pâtisserie\tBoulanger\napec\tF1703\tMaçon\napec\tF1703\tMAÇON H/F\n".encode(),
        "Métier;Catégorie;Site\nBoulanger;D1104;\nMaçon;F1703;apec\n".encode(),
        '[{"title": "Boulanger", "code": "D1104"}, {"title": "Maçon", "code": "F1703", "source": "apec"}]'.encode(),
    ],
)
def test_files_as_people_save_them_give_the_same_rules(content):
    assert import_rules(io.BytesIO(content)).created == 2
    assert kept() == KEPT


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("Tourier,Z9999,", "Row 4: Z9999 is not a category"),
        ("Tourier,,", "Row 4: It has no code"),
        (",D1102,", "Row 4: A rule needs a title"),
        ("H/F,D1102,", "Row 4: A rule needs a title"),
        ("Tourier,D1102 D1104,", "Row 4: A rule gives one category"),
        ("Boulangère,D1102,", "Row 4: Row 2 gives the same title another category"),
        (f"Tourier,D1102,{'x' * 101}", "Row 4: Its source is too long"),
    ],
)
def test_a_file_with_a_bad_row_changes_nothing(rows, message):
    with pytest.raises(UserError, match=message):
        import_rules(io.BytesIO(f"{CLEAN}{rows}\n".encode()))
    assert kept() == []


def test_a_file_that_holds_no_rules_or_too_many_is_refused(monkeypatch):
    monkeypatch.setattr("categorizer.rule_files.MOST_RULES", 1)
    for content, message in [("title,code\n", "no rule"), ("title\nMaçon\n", "a column “code”"), (CLEAN, "at most 1")]:
        with pytest.raises(UserError, match=message):
            import_rules(io.BytesIO(content.encode()))


@pytest.mark.parametrize("suffix", ["csv", "xlsx", "jsonl"])
def test_the_command_imports_lists_exports_and_withdraws(tmp_path, capsys, suffix):
    def run(*arguments):
        call_command("rules", *map(str, arguments))
        return capsys.readouterr().out

    change_policy(mode="off", uncertified_audit_share=0.0)
    make_offer()
    (tmp_path / "in.csv").write_text(f"{CLEAN}=1+1 spontané,no_category,\n")
    assert run("import", tmp_path / "in.csv") == "Rules: 3 created, 0 replaced, 0 unchanged. They filed 1 offer.\n"
    assert "Boulanger → D1104" in run()
    assert run("list", "maçonne").count("\n") == 1
    before, saved = kept(), tmp_path / f"rules.{suffix}"
    run("export", saved)
    assert "0 created, 0 replaced, 3 unchanged" in run("import", saved)
    with pytest.raises(CommandError, match="No rule in force has the number 0"):
        run("withdraw", 0)
    assert run("withdraw", "--all") == "Rules withdrawn: 3. Offers back in the queue: 1.\n"
    run("import", saved)
    assert kept() == before


def test_the_api_does_the_same(client_as):
    change_policy(mode="off", uncertified_audit_share=0.0)
    client, offer = client_as("admin"), make_offer()
    done = client.post("/api/v1/rules/import/", {"file": SimpleUploadedFile("rules.csv", CLEAN.encode())}).json()
    assert (done["created"], done["offers"]) == (2, 1)
    made = client.post("/api/v1/rules/", {"title": "Boulangère", "code": "g1602"}, "application/json").json()
    assert (made["code"], made["offers"], made["created_by"]) == ("G1602", 1, "admin")
    assert client.post("/api/v1/rules/", {"title": "x", "code": "Z9"}, "application/json").status_code == 400
    assert [each["title"] for each in client.get("/api/v1/rules/").json()["results"]] == ["Boulangère", "Maçon"]
    assert client.get("/api/v1/rules/export/?format=csv").getvalue().decode().count("\n") == 3
    assert client.delete(f"/api/v1/rules/{made['id']}/").json() == {"queued": 1, "pending": 0}
    assert client.delete(f"/api/v1/rules/{made['id']}/").status_code == 404
    assert Offer.objects.get(pk=offer.pk).queued


def test_annotators_see_and_withdraw_their_own_rules_only(client_as, person):
    mine, theirs = (new_rule(f"<b>{name}", "D1102", created_by=person("annotator", name)) for name in ("ann", "bob"))
    rules.keep([mine, theirs])
    client = client_as("annotator", "ann")
    page = client.get("/review/rules/").text
    assert "&lt;b&gt;ann" in page
    assert "bob" not in page
    assert [client.post(f"/review/rules/{rule.pk}/withdraw/").status_code for rule in (mine, theirs)] == [302, 403]
    assert kept() == [("<b>bob", "", "D1102")]
