"""`romulus evaluate`, from the validations in the database to the report in a browser."""

import json
import random

import pytest
from django.core.management import CommandError, call_command

from categorizer.models import ModelVersion
from correctness.estimators import METHODS, classifiers
from matching.decisions import open_matching
from matching.files.taxonomies import load_taxonomy
from matching.taxonomies import store_taxonomy
from offers.models import Import
from ranking.objectives import OBJECTIVES
from tests.accessibility import serious_findings
from tests.factories import JOBS, finish_runs

pytestmark = pytest.mark.django_db
TRADES = [text.title.removesuffix(" H/F") for text in JOBS.values()]


@pytest.fixture(autouse=True)
def small_forests(monkeypatch):
    monkeypatch.setattr(classifiers, "TREES", 3)


@pytest.fixture
def validate(edition, tmp_path):
    """Import validated offers. About half name a second trade too, and are truly ambiguous."""

    def store(count, relabel=lambda codes, chance: codes):
        chance = random.Random(0)
        codes = [list(JOBS)[number % len(JOBS)] for number in range(count)]
        words = " ".join(text.description for text in JOBS.values()).split()
        rows = []
        for number, (code, label) in enumerate(zip(codes, relabel(codes, chance), strict=True)):
            trades = [JOBS[code].title, chance.choice(TRADES)][: chance.choice([1, 2])]
            title, description = " ou ".join(chance.sample(trades, len(trades))), " ".join(chance.sample(words, 12))
            rows.append(json.dumps({"id": number, "title": title, "description": description, "rome_code": label}))
        (tmp_path / "offers.jsonl").write_text("\n".join(rows))
        call_command("import_offers", tmp_path / "offers.jsonl", "--validated")
        finish_runs()

    return store


@pytest.fixture
def taxonomies(tmp_path):
    """Four mappings between lists of trades that are worded a little differently."""
    folder = tmp_path / "published"
    for part in ("taxonomies", "matches"):
        (folder / part).mkdir(parents=True)
    trades = [*TRADES, "Serveur", "Jardinier"]
    for name, wording in {"a": "{}", "b": "{} qualifié", "c": "Métier de {}"}.items():
        rows = [f"{name}{number},{wording.format(trade)}" for number, trade in enumerate(trades)]
        (folder / f"taxonomies/{name}.csv").write_text("\n".join(["code,label", *rows]), encoding="utf-8")
    for source, target in ("ab", "bc", "ca", "ba"):
        rows = [f"{source}{number},{target}{number}" for number in range(len(trades))]
        (folder / f"matches/{source}__{target}.csv").write_text("\n".join(["source_code,target_code", *rows]))
    return folder


def reported(folder, *arguments):
    call_command("evaluate", "--report", folder / "new/report", *arguments)
    return json.loads((folder / "new/report/report.json").read_text(encoding="utf-8"))["systems"]


def test_it_prints_the_papers_tables_and_reports_the_same_figures(validate, tmp_path, capsys):
    validate(160)
    versions = ModelVersion.objects.count()
    capsys.readouterr()
    offers = reported(tmp_path)["offers"]
    out, err = capsys.readouterr()
    area = offers["estimators"]["top-k-sigmoid"]["roc_auc"]
    assert f"{area['mean']:.3f} ± {area['deviation']:.3f}" in out.split("Table 5")[1]
    assert area["mean"] > 0.65
    assert (offers["queries"], offers["folds"], offers["setup"]["ranker"], offers["caveat"]) == (160, 5, "full", "")
    assert list(offers["estimators"]) == [*METHODS, "selected"]
    assert offers["roc_auc_by_k"]["sigmoid"]["4"] == area
    assert offers["estimators"]["selected"]["curve"]["precision"][-1] == pytest.approx(offers["accuracy"]["mean"])
    assert "Training the full ranker" in err
    assert "Taxonomy matching is left out" in err
    assert ModelVersion.objects.count() == versions


def test_with_shuffled_labels_nothing_looks_better_than_chance(validate, tmp_path):
    validate(480, lambda codes, chance: chance.sample(codes, len(codes)))
    offers = reported(tmp_path)["offers"]
    assert offers["accuracy"]["mean"] < 1 / len(JOBS) + 0.04
    for name, figures in offers["estimators"].items():
        assert figures["roc_auc"]["mean"] < 0.6, name
        assert figures["coverage_at"]["0.9"] < 0.01, name


@pytest.mark.parametrize("ranker", ["paper", "full"])
def test_either_ranker_gives_the_table_of_objectives(validate, capsys, ranker):
    validate(30)
    call_command("evaluate", "--ranker", ranker, "--compare-objectives")
    out = capsys.readouterr().out
    header, *rows = (line.split() for line in out.split("against test metric\n")[1].splitlines())
    assert f"ranker {ranker}" in out
    assert {"AP", "P@10", "NDCG@10"} <= set(header)
    assert [row[0] for row in rows] == list(OBJECTIVES)
    assert all(float(row[header.index("AP")]) > 50 for row in rows)


def test_one_category_and_an_unfair_sample_are_reported_for_what_they_are(validate, tmp_path):
    validate(25, lambda codes, chance: ["D1102"] * len(codes))
    Import.objects.update(representative=False)
    assert reported(tmp_path)["offers"]["caveat"].startswith("25 of these validations")


@pytest.mark.parametrize(("ranker", "scoring"), [("full", "blend"), ("paper", "paper")])
def test_matching_gets_the_same_tables_without_an_ontology(taxonomies, tmp_path, capsys, ranker, scoring):
    systems = reported(tmp_path, "--taxonomies", taxonomies, "--ranker", ranker)
    assert list(systems) == ["matching"]
    assert (systems["matching"]["queries"], systems["matching"]["setup"]["scoring"]) == (40, scoring)
    assert "0.77 / 0.57 / 0.19" in capsys.readouterr().out


def test_the_installations_own_mappings_are_evaluated(taxonomies, capsys):
    stored = {name: store_taxonomy(name, load_taxonomy(taxonomies / f"taxonomies/{name}.csv")) for name in "abc"}
    for source, target in ("ab", "bc", "ca", "ba"):
        open_matching(stored[source], stored[target], answers={leaf: [leaf] for leaf in range(7)})
    call_command("evaluate")
    assert "Taxonomy matching (scoring blend, mappings 4)\n  28 validations" in capsys.readouterr().out


def test_the_report_stands_alone_and_is_accessible(validate, taxonomies, tmp_path, browser):
    validate(60)
    reported(tmp_path, "--taxonomies", taxonomies, "--objective", "ranknet")
    with browser.new_context() as context:
        page, requests = context.new_page(), []
        page.on("request", lambda request: requests.append(request.url))
        page.goto((tmp_path / "new/report/report.html").as_uri())
        assert len(requests) == 1
        assert page.locator("h2").all_inner_texts() == ["Categorization of job offers", "Taxonomy matching"]
        lines = page.locator("section").first.locator("figure > svg polyline")
        assert lines.evaluate_all("lines => lines.map(line => line.getBBox().width > 200)") == [True] * 7
        assert not serious_findings(page)


def test_a_new_installation_is_told_what_to_do_first():
    with pytest.raises(CommandError, match="romulus setup"):
        call_command("evaluate")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "at least 25 validated offers, and found 3"),
        (["--system", "matching"], "at least 4 validated mappings, and found 0"),
        (["--objective", "magic"], "not one of: pointwise"),
        (["--system", "matching", "--compare-objectives"], "are for offers"),
        (["--taxonomies", "nowhere"], "nowhere must hold"),
        (["--report", __file__], "takes a folder"),
    ],
)
def test_what_cannot_be_done_gets_one_clear_line(validate, arguments, message):
    validate(3)
    with pytest.raises(CommandError, match=message) as refusal:
        call_command("evaluate", *arguments)
    assert "\n" not in str(refusal.value)
