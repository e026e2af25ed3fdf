"""Title rules against everything else that moves an offer: people, imports, models, recalls and editions."""

import io
import random

import pytest

from categorizer import rules
from categorizer.evidence import read_window
from categorizer.models import ReviewRule
from categorizer.recalls import Criteria, start_recall
from categorizer.rule_files import export_rules, import_rules, new_rule
from categorizer.rule_lists import show_rules, track_records
from categorizer.stateless import categorize
from categorizer.threshold import activate_version, change_policy
from categorizer.versions import active_version
from dashboard.counts import count_offers
from offers.deletion import delete_import
from offers.exports import export_offers, export_own_file, export_validations
from offers.models import Assignment, Decision, Offer, TitleRule
from offers.records import OfferText
from ontology.editions import activate_edition, store_edition
from review.actions import decide, undo
from romulus.tables import table_chunks
from tests.factories import JOBS, finish_runs, make_offer, record_decision, small_edition
from tests.offers.files import BAKER, MASON, imported, row
from tests.ontology.roofers import roofers

PASTRY = "D1104"


@pytest.fixture(autouse=True)
def review_all(edition):
    change_policy(mode="off", uncertified_audit_share=0.0)


def assign_all():
    change_policy(mode="manual", manual_threshold=0.0, uncertified_audit_share=0.0)
    finish_runs()


def keep(title="Boulangère", code=PASTRY, source=""):
    rules.keep([rule := new_rule(title, code, source=source)])
    return rule


def state(offer):
    offer.refresh_from_db()
    return offer.status, offer.code, offer.queued


def exported():
    return list(export_offers(Offer.objects.all(), "jsonl").rows)


def test_a_rule_takes_waiting_and_later_offers_and_gives_them_back(client_as):
    early, other = make_offer(), make_offer(MASON)
    rule = keep()
    upload = imported([row("late", BAKER)])
    late, client = Offer.objects.get(external_id="late"), client_as("recruiter")
    assert state(early) == state(late) == ("auto", PASTRY, False)
    assert state(other) == ("review", "F1703", True)
    assert [each["decided_by"] for each in exported()] == [f"rule {rule.pk}", None, f"rule {rule.pk}"]
    assert [each["romulus_decided_by"] for each in export_own_file(upload).rows] == [f"rule {rule.pk}"]
    assert client.get(f"/api/v1/offers/{late.pk}/").json()["rule"] == rule.pk
    assert f"Rule {rule.pk}" in client.get(f"/offers/{late.pk}/").text
    assert client.get(f"/offers/?rule={rule.pk}").text.count("By rule") == 2
    assert not [*export_validations().rows, *Decision.objects.all(), *Assignment.objects.all()]

    cursor = client.get("/api/v1/offers/changes/?since=2000-01-01T00:00:00Z").json()["next"]
    assert rules.withdraw([rule.pk]).queued == 2
    assert state(early) == state(late) == state(make_offer()) == ("review", "D1102", True)
    assert {early.pk, late.pk} < {each["id"] for each in client.get(cursor).json()["results"]}


def test_past_a_few_thousand_offers_a_worker_does_the_rest(monkeypatch, person):
    monkeypatch.setattr(rules, "AT_ONCE", 2)
    monkeypatch.setattr(rules, "BATCH", 2)
    offers, rule = [make_offer() for _ in range(6)], new_rule("Boulanger", PASTRY)
    assert rules.keep([rule])[1] == (2, 0, 4)
    decide(person("annotator"), offers.pop().pk, ["G1602"])
    finish_runs()
    assert [state(offer)[1] for offer in offers] == [PASTRY] * 5
    assert rules.withdraw([rule.pk]) == (0, 2, 3)
    finish_runs()
    assert [state(offer) for offer in offers] == [("review", "D1102", True)] * 5
    assert Offer.objects.get(status="validated").code == "G1602"


def test_a_person_always_wins_and_an_undo_falls_back_on_the_rule(person):
    ann, before, after = person("annotator"), make_offer(), make_offer()
    decide(ann, before.pk, ["D1101"])
    rule = keep()
    receipt = decide(ann, after.pk, ["G1602"])
    assert [state(before), state(after)] == [("validated", "D1101", False), ("validated", "G1602", False)]
    assert track_records([rule])[rule.pk] == (0, 0, 0, 1)
    undo(ann, receipt.token)
    assert state(after) == ("auto", PASTRY, False)
    decide(ann, after.pk, ["G1602"])
    assert rules.withdraw([rule.pk]).queued == 0
    assert state(after) == ("validated", "G1602", False)


def test_a_rule_comes_before_the_model_and_outlasts_rescoring_thresholds_and_recalls(person):
    assign_all()
    assigned = make_offer()
    rule, ruled = keep(), make_offer()
    assert state(assigned) == ("auto", "D1102", False)
    change_policy(mode="off")
    activate_version(active_version())
    assign_all()
    assert start_recall(Criteria(), person("admin"))[0].count == 1
    activate_version(active_version())
    finish_runs()
    assert [state(assigned), state(ruled)] == [("review", "D1102", True), ("auto", PASTRY, False)]
    rules.withdraw([rule.pk])
    assert state(ruled) == ("review", "D1102", True)


def test_a_sources_own_rule_comes_first_whichever_was_made_first():
    offers = [make_offer(source=source) for source in ("Apec", "other")]
    general, own = keep(), keep(code="D1101", source="apec")
    assert [state(offer)[1] for offer in (*offers, make_offer(source="Apec"))] == ["D1101", PASTRY, "D1101"]
    assert rules.withdraw([own.pk]).queued == 0
    assert state(offers[0])[1] == PASTRY
    keep(code="G1602")
    assert [state(offer)[1] for offer in offers] == ["G1602"] * 2
    assert not TitleRule.objects.in_force().filter(pk=general.pk).exists()


@pytest.mark.parametrize(("kind", "value"), [("category", PASTRY), ("source", "board")])
def test_what_an_admin_always_reviews_is_reviewed(kind, value):
    assign_all()
    ReviewRule.objects.create(kind=kind, value=value)
    keep()
    assert state(make_offer(source="board"))[0] == "review"


def test_the_rule_follows_the_title_through_reimports_and_each_file_keeps_its_answer():
    keep()
    first = imported([row("1", BAKER)], source="board")
    second = imported([row("1", MASON)], source="board")
    offer = Offer.objects.get()
    assert state(offer) == ("review", "F1703", True)
    assert [each["romulus_code"] for upload in (first, second) for each in export_own_file(upload).rows] == [
        PASTRY,
        "F1703",
    ]
    delete_import(second)
    finish_runs()
    assert state(offer) == ("auto", PASTRY, False)


@pytest.mark.parametrize("code", [PASTRY, ""])
def test_exported_answers_of_a_rule_never_come_back_as_validations(code):
    keep(code=code)
    upload = imported([row("1", BAKER)])
    assert state(Offer.objects.get()) == ("auto" if code else "no_category", code, False)
    files = [export_offers(Offer.objects.all(), "csv"), export_own_file(upload)]
    ours, theirs = (b"".join(table_chunks("csv", *export)) for export in files)
    imported(ours, validated=True)
    imported(theirs, validated=True, chosen={"codes": ["romulus_code"]})
    assert not Decision.objects.exists()


def test_categorize_answers_as_an_import_would():
    rule = keep()
    keep(MASON.title, "G1602", source="board")
    answers = categorize([("1", BAKER), ("2", MASON)])
    assert [(each["code"], each["decision"], each["rule"]) for each in answers] == [
        (PASTRY, "auto", rule.pk),
        ("F1703", "review", None),
    ]
    rules.withdraw([rule.pk])
    assert categorize([("1", BAKER)])[0]["code"] == "D1102"


def test_its_offers_are_audited_blind_and_the_audits_judge_the_rule_not_the_model(person, client_as):
    change_policy(mode="manual", manual_threshold=0.0, uncertified_audit_share=1.0)
    rule = keep(code="D1102")
    offers = [make_offer() for _ in range(3)]
    assert state(offers[0]) == ("auto", "D1102", True)
    annotator = client_as("annotator")
    assert annotator.get(f"/api/v1/offers/{offers[0].pk}/").json()["rule"] is None
    assert not annotator.get(f"/api/v1/offers/?rule={rule.pk}").json()["results"]
    assert "By rule" not in annotator.get("/offers/").text + annotator.get(f"/review/offers/{offers[0].pk}/").text
    for offer, code in zip(offers, ["D1102", "D1102", PASTRY], strict=True):
        decide(person("annotator"), offer.pk, [code])
    assert track_records([rule])[rule.pk] == (0, 3, 2, 0)
    window = read_window(active_version())
    assert (window.outcomes, window.tally) == ([], (0, 0))


@pytest.mark.parametrize(("ruled", "right"), [(MASON, [True] * 3 + [False]), (BAKER, [False])])
def test_later_rules_never_flatter_the_sample(person, ruled, right):
    """A rule against the model's error leaves that error in; one that takes its easy titles takes their credit."""
    assign_all()
    for text, code in [(BAKER, "D1102")] * 3 + [(MASON, "G1602")]:
        record_decision(make_offer(text, audit=True).pk, [code], user=person("annotator"))
    keep(ruled.title, "G1602")
    version = active_version()
    version.cautious_threshold = 0
    assert [outcome.right for outcome in read_window(version).outcomes] == right


def test_counts_do_not_correct_again_what_a_rule_has_corrected(person):
    for _ in range(6):
        record_decision(make_offer(audit=True).pk, [PASTRY], user=person("annotator"))
    record_decision(make_offer(MASON, audit=True).pk, ["F1703"], user=person("annotator"))
    for text in [BAKER] * 10 + [MASON] * 10 + [JOBS["J1506"]]:
        make_offer(text)
    keep()
    keep(JOBS["J1506"].title, "")
    counts = count_offers("category")
    assert {each.code: each.estimate for each in counts.rows} == {PASTRY: 16, "F1703": 11, "": 1}
    assert counts.decided == 7


def use(edition):
    activate_edition(store_edition(edition))
    finish_runs()


def test_a_rule_sleeps_in_an_edition_that_lacks_its_category():
    rule, offer = keep(), make_offer()
    use(small_edition(["D1102", "F1703"], version="fewer"))
    assert state(offer) == state(make_offer()) == ("review", "D1102", True)
    assert show_rules([rule])[0]["dormant"]
    use(small_edition(version="whole"))
    assert state(offer) == ("auto", PASTRY, False)


def test_a_rule_keeps_its_job_at_either_level_and_in_its_file(tmp_path):
    use(roofers(tmp_path))
    rule, offer = keep("Compagnon", "F1619"), make_offer(OfferText("Compagnon", "Vous posez des panneaux solaires."))
    assert [(each["code"], each["rome4_code"]) for each in exported()] == [("F1610", "F1619")]
    rows = list(export_rules())
    use(roofers(tmp_path, "fine"))
    assert state(offer) == ("auto", "F1619", False)
    rules.withdraw([rule.pk])
    import_rules(io.BytesIO(b"".join(table_chunks("csv", list(rows[0]), rows))))
    assert state(offer) == ("auto", "F1619", False)


@pytest.mark.parametrize("seed", range(3))
def test_in_any_history_an_offer_follows_its_person_then_its_rule(person, seed):
    chance, ann = random.Random(seed), person("annotator")
    book, decided, offers = {}, {}, []
    for _ in range(40):
        text, source, code = chance.choice([BAKER, MASON]), chance.choice(["", "a", "b"]), chance.choice(list(JOBS))
        action = chance.choice(["offer", "offer", "keep", "withdraw", "decide"])
        if action == "offer":
            offers.append(make_offer(text, source=source))
        elif action == "keep":
            book[text.title, source] = code
            keep(text.title, code, source)
        elif action == "withdraw" and book.pop((text.title, source), None):
            rules.withdraw([TitleRule.objects.kept().get(title=text.title, source=source).pk])
        elif action == "decide" and offers:
            decided[(offer := chance.choice(offers)).pk] = code
            record_decision(offer.pk, [code], user=ann)
        for offer in Offer.objects.all():
            ruled = book.get((offer.title, offer.source)) or book.get((offer.title, ""))
            expected = ("auto", ruled) if ruled else ("review", offer.suggested_code)
            assert (offer.status, offer.code) == (("validated", decided[offer.pk]) if offer.pk in decided else expected)
