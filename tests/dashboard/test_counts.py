import json
from datetime import date

import pytest
from django.core.management import CommandError, call_command

from benchmarks.counts import World, simulate
from categorizer.threshold import change_policy
from correctness.prevalence import Answer, Stratum, estimate_counts
from dashboard.counts import count_offers
from ontology.editions import activate_edition, store_edition
from tests.factories import JOBS, make_offer, record_decision, small_edition

URL = "/api/v1/statistics/counts/"


@pytest.mark.parametrize("options", [{}, {"reviewed": 0.3}, {"uneven": 5}])
def test_intervals_cover_and_are_narrower_than_those_of_the_audits_alone(options):
    found = simulate(World.of(14, size=5000), 300, 60, **options)
    assert found.covered >= 0.94
    assert found.width < found.audits_width


def test_each_batch_is_corrected_by_its_own_answers():
    small, large = Stratum(2, "small"), Stratum(2, "large")
    sample = [Answer(small, "a", "b")] * 50 + [Answer(large, "a", "a")] * 10
    found = estimate_counts({"a": 10, "b": 50}, {small: {"a": 50}, large: {"a": 1000}}, sample)
    assert (found["a"].value, found["b"].value) == pytest.approx((1010, 100))


def test_counts_add_up_though_a_correction_exceeds_what_was_predicted():
    stratum = Stratum(2, 1)
    sample = [Answer(stratum, "rare", "a")] + [Answer(stratum, "a", "a")] * 9
    found = estimate_counts({}, {stratum: {"a": 58, "b": 40, "rare": 2}}, sample)
    assert {name: each.value for name, each in found.items()} == pytest.approx({"a": 64, "b": 36, "rare": 0})


def test_what_no_audit_speaks_for_may_be_anything_and_what_people_decided_is_exact():
    assert estimate_counts({"a": 3}, {Stratum(0, 1): {"a": 5, "b": 2}}, []) == {"a": (8, 3, 10), "b": (2, 0, 7)}
    assert estimate_counts({"a": 3}, {}, [Answer(Stratum(0, 1), "b", "a")]) == {"a": (3, 3, 3)}


@pytest.fixture
def offers(edition, person):
    """A quarter of the audited bakers of `board` turn out to be pastry cooks."""
    change_policy(mode="manual", manual_threshold=0.0, uncertified_audit_share=0.0)
    board = {"source": "board", "posted_on": date(2020, 3, 31)}
    for code in ["D1102"] * 6 + ["D1104"] * 2:
        record_decision(make_offer(audit=True, **board).pk, [code], user=person("annotator"))
    for _ in range(12):
        make_offer(**board)
    record_decision(make_offer(JOBS["F1703"]).pk, [], user=person("annotator"))
    make_offer(JOBS["F1703"])


def estimates(*arguments, **filters):
    return {row.code: row.estimate for row in count_offers(*arguments, **filters).rows}


def test_audits_correct_the_models_counts_for_any_source_and_period(offers):
    assert estimates("category", "board") == {"D1102": 15, "D1104": 5}
    assert estimates("professional_domain", until=date(2020, 3, 31)) == {"D11": 20}
    assert estimates(since=date(2020, 4, 1), until=date.max) == {"": 1, "F": 1}
    assert estimates(source="nowhere", since=date.min) == {}
    baker, pastry = count_offers("category", "board").rows
    assert (baker.uncorrected, pastry.uncorrected, pastry.share) == (18, 2, 0.25)
    assert 2 <= pastry.low < 5 < pastry.high <= 14


def test_a_split_category_keeps_its_domain(offers):
    parents = {code: code for code in JOBS} | {"D1190": "D1104"}
    activate_edition(store_edition(small_edition(version="v461", level="fine", parents=parents)))
    assert estimates("category", "board") == {"D1102": 15, "?": 5}
    assert estimates("grand_domain", "board") == {"D": 20}


def test_the_page_the_route_and_the_command_agree(offers, client_as, tmp_path, capsys):
    admin, query = client_as("admin"), {"by": "category", "source": "board"}
    answer = admin.get(URL, query).json()
    assert (answer["offers"], answer["decided"], answer["audits"]) == (20, 8, 8)
    assert admin.get("/dashboard/counts/", query).context["charted"] == answer["rows"]
    assert b"D1104" in admin.get("/dashboard/counts/", query | {"format": "csv"}).getvalue()
    call_command("count", **query, output=str(tmp_path / "counts.jsonl"))
    assert list(map(json.loads, (tmp_path / "counts.jsonl").read_text().splitlines())) == answer["rows"]
    call_command("count", **query)
    assert capsys.readouterr().out.splitlines()[1].split()[:2] == ["D1102", "15"]


@pytest.mark.parametrize("query", [{"since": "31/31/2020"}, {"since": "2021-01-01", "until": "2020-01-01"}])
def test_a_bad_period_is_refused(edition, client_as, query):
    admin = client_as("admin")
    assert admin.get(URL, query).status_code == 400
    assert admin.get("/dashboard/counts/", query).context["form"].errors
    with pytest.raises(CommandError):
        call_command("count", **query)
