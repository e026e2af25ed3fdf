"""The ways in which a certificate could be false, and how the sample that earns it is drawn."""

import csv
import io
import json
import random
from datetime import timedelta

import numpy as np
import pytest
from django.db.models import F

from categorizer import ledger, rules
from categorizer.engine import Model
from categorizer.evidence import read_window
from categorizer.models import LedgerEntry
from categorizer.rule_files import new_rule
from categorizer.scheduling import score_later
from categorizer.threshold import activate_version, change_policy, check_threshold
from categorizer.training import train_version
from categorizer.versions import active_version
from correctness.policy import policy_of
from offers.deletion import delete_import, delete_offers
from offers.exports import export_own_file
from offers.importing.uploads import import_file
from offers.models import Decision, Offer
from offers.records import OfferText
from offers.standing import set_closed
from ontology.editions import activate_edition, store_edition
from review.actions import decide, flag, skip, undo
from review.candidates import Selection
from review.cards import queue_card
from review.queue import claim
from tests.factories import JOBS, VAGUE, finish_runs, make_offer, record_decision, small_edition

pytestmark = pytest.mark.usefixtures("edition")
BAKER, RIGHT, WRONG = JOBS["D1102"], "D1102", "M1203"


def stored(count, text=BAKER, **fields):
    ids = [make_offer(text, score=False, **fields).pk for _ in range(count)]
    score_later(ids, bulk=False)
    finish_runs()
    return ids


def imported(rows, name="offers.jsonl", **options):
    upload = import_file(io.BytesIO("\n".join(map(json.dumps, rows)).encode()), name, **options)
    finish_runs()
    upload.refresh_from_db()
    return upload


def bakers(count, code=RIGHT):
    return [{"id": f"b{number}", "title": BAKER.title, "rome_code": code} for number in range(count)]


def checked():
    finish_runs()
    check_threshold(active_version())
    return policy_of("offers")


def window():
    return read_window(active_version())


def age(days):
    LedgerEntry.objects.update(drawn_at=F("drawn_at") - timedelta(days=days))


@pytest.fixture
def ann(person):
    return person("annotator")


@pytest.fixture
def audit(ann):
    """audit("RRW") draws three bakers' offers, and has the last one contradicted."""

    def answer(verdicts, text=BAKER, right=RIGHT):
        ids = stored(len(verdicts), text, audit=True)
        for pk, verdict in zip(ids, verdicts, strict=True):
            record_decision(pk, [right if verdict == "R" else WRONG], user=ann)
        return ids

    return answer


@pytest.mark.parametrize("order", ["train, then edit", "edit, then train"])
def test_editing_validated_offers_does_not_let_a_model_grade_what_it_learned(order):
    chance = random.Random(0)
    names = ["".join(chance.choices("bcdfglmnprst", k=8)) for _ in range(40)]
    rows = [
        {"id": name, "title": f"Poste {name}", "description": VAGUE.description, "code": chance.choice(list(JOBS))}
        for name in names
    ]
    imported([row | {"rome_code": row["code"]} for row in rows], source="ats", validated=True)
    edited = [{"id": row["id"], "title": f"{row['title']} urgent", "description": row["description"]} for row in rows]
    if order == "edit, then train":
        imported(edited, source="ats")
    version = train_version(ranker="full")
    before = window().evidence
    imported(edited, source="ats")
    assert window().evidence == before
    assert len(before.right) == 40
    assert np.mean(before.right) == pytest.approx(version.figures["accuracy"])
    assert np.mean(before.right) < 0.4


def test_audits_against_the_day_one_threshold_stop_automation(audit, client_as):
    audit("RRW" * 10)
    finish_runs()  # no upkeep: the answers themselves set the check off
    policy = policy_of("offers")
    assert (policy.state, policy.threshold) == ("refuted", None)
    assert make_offer().status == "review"
    page = client_as("admin").get("/dashboard/").text
    assert "Automation is stopped" in page
    assert "Certified." not in page


def test_a_target_that_the_evidence_contradicts_has_no_threshold_to_fall_back_on(audit):
    audit("RRRRRRW" * 9)
    assert change_policy(target_precision=0.95).threshold is None
    assert change_policy(target_precision=0.7).state == "certified"


def test_audits_overrule_the_import_that_certified(audit, client_as):
    imported(bakers(200), validated=True)
    assert checked().certified
    assert "rests on a validated import" in client_as("admin").get("/dashboard/").text
    audit("RRW" * 10)
    assert (checked().state, window().imported) == ("refuted", [])


def test_a_refuted_threshold_is_raised_to_what_the_evidence_supports(audit, ann):
    doubtful = make_offer(VAGUE)
    change_policy(audit_mode="fixed", certified_audit_share=0, uncertified_audit_share=0)
    audit("R" * 30)
    audit("R" * 30, VAGUE, right=doubtful.suggested_code)
    assert checked().threshold < doubtful.correctness
    later = {}
    for _ in range(20):
        later |= dict.fromkeys(stored(1, VAGUE, audit=True), WRONG) | dict.fromkeys(stored(3, audit=True), RIGHT)
    for pk, code in later.items():
        record_decision(pk, [code], user=ann)
    policy = checked()
    assert policy.state == "refuted"
    assert policy.threshold is not None
    assert [make_offer(text).status for text in (VAGUE, BAKER)] == ["review", "auto"]


def test_a_long_good_record_does_not_hide_a_fall_and_new_audits_earn_the_certificate_again(audit):
    audit("R" * 150)
    assert checked().certified
    audit("WRR" * 12)
    assert (checked().state, window().tally) == ("refuted", (24, 36))
    audit("R" * 170)
    assert checked().state == "certified"


def test_evidence_expires(audit):
    audit("R" * 30)
    assert checked().certified
    age(days=181)
    assert (checked().state, window().audits) == ("not_enough_evidence", [])


def test_enough_audits_replace_an_import(audit, monkeypatch):
    monkeypatch.setattr("categorizer.evidence.SMALLEST_SAMPLE", 10)
    imported(bakers(40), validated=True)
    audit("R" * 9)
    assert checked().certificate["evidence"] == 49
    audit("R")
    assert (checked().certificate["evidence"], checked().certified) == (10, False)


def test_audits_that_had_expired_or_that_judge_a_rule_replace_no_import(audit, monkeypatch):
    monkeypatch.setattr("categorizer.evidence.SMALLEST_SAMPLE", 10)
    audit("R" * 10)
    age(days=181)
    imported(bakers(40), validated=True)
    assert (checked().certificate["evidence"], checked().certified) == (40, True)
    rules.keep([new_rule(JOBS["F1703"].title, "F1703")])
    audit("R" * 10, JOBS["F1703"], right="F1703")
    assert (checked().certificate["evidence"], checked().certified) == (40, True)


def test_a_replaced_import_does_not_come_back_when_audits_expire(audit, monkeypatch):
    monkeypatch.setattr("categorizer.evidence.SMALLEST_SAMPLE", 10)
    audit("R" * 5)
    age(days=100)
    imported(bakers(40), validated=True)
    audit("R" * 5)
    age(days=100)
    assert (len(window().audits), window().imported) == (5, [])


def test_deleting_audited_offers_does_not_prolong_a_refutation(audit):
    audit("R" * 30)
    assert checked().certified
    audit("W" * 10)
    assert checked().refuted
    delete_offers(list(Offer.objects.values_list("pk", flat=True)))
    audit("R" * 49)
    assert change_policy().refuted
    audit("R")
    assert change_policy().state == "certified"


def test_answers_that_survive_a_change_of_level_are_no_fair_sample(edition, audit):
    audit("R" * 30)
    audit("R" * 10, JOBS["D1104"], right="D1104")
    assert checked().certified
    parents = {code: code for code in JOBS} | {"D1190": "D1104"}
    activate_edition(store_edition(small_edition(version="v461", level="fine", parents=parents)))
    assert (checked().state, window().audits) == ("not_enough_evidence", [])
    activate_edition(edition)
    assert (checked().state, len(window().audits)) == ("certified", 40)


def test_a_download_validates_only_what_people_decided_or_changed_and_is_no_fair_sample(ann):
    upload = imported([{"id": f"b{number}", "title": BAKER.title} for number in range(40)])
    record_decision(Offer.objects.get(external_id="b0").pk, ["D1104"], user=ann)
    export = export_own_file(upload)
    rows = list(export.rows)
    rows[1]["romulus_code"] = "D1101"
    content = io.StringIO()
    writer = csv.DictWriter(content, export.columns)
    writer.writeheader()
    writer.writerows(rows)
    options = {"source": "back", "validated": True, "chosen": {"codes": ["romulus_code"]}}
    import_file(io.BytesIO(content.getvalue().encode()), "download.csv", **options)
    finish_runs()
    entered = Decision.objects.filter(kind="import").order_by("pk").values_list("offer__external_id", "codes")
    assert list(entered) == [("b0", ["D1104"]), ("b1", ["D1101"])]
    assert checked().certificate["evidence"] == 0


@pytest.mark.parametrize("way", ["skipped", "flagged", "overtaken", "overdue"])
def test_a_drawn_offer_that_stays_unanswered_counts_against_the_target(way, audit, ann):
    if way == "overtaken":
        hard = stored(8, audit=True)
    audit("R" * 30)
    if way != "overtaken":
        hard = stored(8, audit=True)
        assert checked().certified  # they only wait their turn
    for pk in hard:
        {"skipped": lambda pk: skip(ann, pk), "flagged": lambda pk: flag(ann, pk, "?")}.get(way, int)(pk)
    if way == "overdue":
        age(days=15)
    assert (checked().state, len(window().unanswered)) == ("not_enough_evidence", 8)
    for pk in hard:
        record_decision(pk, [RIGHT], user=ann)
    assert checked().certified


def test_nothing_is_preselected_on_an_audit(monkeypatch):
    monkeypatch.setattr("review.candidates.HIDDEN_SHARE", 0)
    assert f'data-selected="{RIGHT}"' in queue_card(make_offer())["html"]
    assert 'data-selected=""' in queue_card(make_offer(audit=True))["html"]


def test_a_second_look_changes_the_validation_but_not_the_evidence(audit, ann):
    (pk,) = audit("W")
    record_decision(pk, [RIGHT], user=ann, kind="correction")
    assert (Offer.objects.get().code, window().evidence.right, window().tally) == (RIGHT, [False], (0, 1))


@pytest.mark.parametrize(("minutes", "answers"), [(0, 0), (60, 1)])
def test_only_a_prompt_undo_takes_an_answer_back(ann, minutes, answers):
    receipt = decide(ann, make_offer(audit=True).pk, [WRONG])
    Decision.objects.update(created_at=F("created_at") - timedelta(minutes=minutes))
    undo(ann, receipt.token)
    assert len(window().audits) == answers


def test_offers_that_the_default_weights_recall_are_no_evidence(audit, monkeypatch):
    monkeypatch.setattr(Model, "has_seen", lambda model, texts: np.array([text == BAKER for text in texts]))
    audit("R" * 30)
    audit("R", JOBS["F1703"], right="F1703")
    assert (checked().certificate["evidence"], window().left_out) == (1, 30)
    train_version(ranker="paper")
    assert (checked().certificate["evidence"], window().left_out) == (1, 30)


def test_a_small_sample_is_drawn_from_the_stored_offers_and_served_first(ann, monkeypatch):
    monkeypatch.setattr(ledger, "SMALLEST_SAMPLE", 30)
    monkeypatch.setattr(ledger, "STEP", 10)
    vague = make_offer(VAGUE).suggested_code
    imported([{"id": f"o{n}", "title": (VAGUE if n < 10 else BAKER).title} for n in range(59)])
    assert not LedgerEntry.objects.exists()
    for _ in range(30):
        (lease,) = claim(ann, Selection())
        decide(ann, lease.offer_id, [RIGHT if lease.offer.title == BAKER.title else vague])
    assert len(window().audits) == 30
    (lease,) = claim(ann, Selection())
    assert (lease.offer.status, lease.offer.audit, LedgerEntry.objects.count()) == ("review", False, 30)


def test_an_offer_decided_before_it_is_drawn_brings_its_first_answer(ann):
    offer = make_offer()
    first = record_decision(offer.pk, [WRONG], user=ann)
    record_decision(offer.pk, [RIGHT], user=ann, kind="correction")
    ledger.draw_from_stored(5)
    assert LedgerEntry.objects.get().decision == first


def test_a_full_sample_is_kept_fresh_by_a_share_of_incoming_offers(audit, monkeypatch):
    monkeypatch.setattr(ledger, "FULL_SAMPLE", 2)
    assert checked().audit_share == 0
    audit("RR")
    assert checked().audit_share == ledger.HIGHEST_SHARE
    stored(78)
    assert checked().audit_share == 2 / 80


def test_a_share_set_by_an_admin_rules(ann):
    change_policy(uncertified_audit_share=0)
    stored(5)
    assert (claim(ann, Selection()), LedgerEntry.objects.count()) == ([], 0)
    change_policy(audit_mode="as_needed")
    assert len(claim(ann, Selection())) == 1


def test_an_entry_keeps_the_text_that_was_answered_until_its_offer_is_deleted(ann):
    change_policy(uncertified_audit_share=1)
    for title in ("Boulanger", "Boulanger de nuit"):  # unanswered, so the entry follows
        imported([{"id": "1", "title": title}], source="ats")
    record_decision(Offer.objects.get().pk, [RIGHT], user=ann)
    imported([{"id": "1", "title": "Pilote de ligne"}], source="ats")
    assert OfferText(*LedgerEntry.objects.get().text).title == "Boulanger de nuit"
    delete_offers([Offer.objects.get().pk])
    assert not LedgerEntry.objects.exists()


def test_deleting_an_import_erases_the_text_that_it_alone_brought():
    imported([{"id": "1", "title": "Boulanger"}], source="ats")
    second = imported([{"id": "1", "title": "Boulanger chez Paul Martin"}], source="ats")
    ledger.draw_from_stored(1)
    record_decision(Offer.objects.get().pk, [RIGHT], user=None)
    delete_import(second)
    finish_runs()
    assert "Paul Martin" not in str(list(LedgerEntry.objects.values()))


def test_a_closed_offer_leaves_the_sample_unless_it_was_skipped(ann):
    skipped, _ = stored(2, audit=True)
    skip(ann, skipped)
    set_closed(Offer.objects.all(), True)
    age(days=15)
    assert checked().certificate["unanswered"] == 1


def test_a_roll_back_that_cannot_wait_is_certified_in_the_background(audit):
    default = active_version()
    audit("R" * 30)
    train_version(ranker="paper")
    activate_version(default, wait=False)
    assert (active_version(), policy_of("offers").state) == (default, "not_enough_evidence")
    finish_runs()
    assert policy_of("offers").certified
