import uuid

import pytest

from correctness.models import System
from correctness.policy import policy_of
from matching import calibration
from matching.decisions import decide, open_matching, undo
from matching.demo import load_demo
from matching.engine.matcher import Proposal
from matching.files import items
from matching.files.items import Item
from matching.first_pass import case_base, prepare_if_stale
from matching.models import LeafDecision, Matching
from matching.results import refresh
from matching.taxonomies import store_taxonomy
from matching.versions import active_version, threshold_for
from romulus.background.models import Run
from romulus.errors import UserError
from tests.factories import finish_runs
from tests.matching.samples import SOURCE


def rows(matching):
    return {row["id"]: row for row in refresh(matching.pk).rows()}


def standing(matching, code):
    row = rows(matching)[code]
    return row["decision"], row["code"]


def test_confident_matches_are_automatic_and_recorded_but_are_no_cases(matching):
    assert standing(matching, "S1") == ("auto", "T1")
    assert standing(matching, "S4")[0] == "review"
    stored = Matching.objects.get()
    assert (stored.model_version, stored.threshold) == (active_version(), 0.9)
    assert stored.proposals[0][0] > 0.9
    assert case_base() == []


def test_a_correction_outlives_any_new_ranking(matching, person):
    decide(matching, "S1", "T2", person("annotator"))
    calibration.change_policy(mode="manual", manual_threshold=0.0)
    finish_runs()
    assert standing(matching, "S1") == ("validated", "T2")
    assert standing(matching, "S4")[0] == "auto"


def test_a_decision_improves_the_open_leaves_and_its_undo_takes_that_back(matching, person):
    before = rows(matching)
    decision = decide(matching, "S2", "T7", person("annotator"))
    assert before["S3"]["code"] != rows(matching)["S3"]["code"] == "T7"
    assert refresh(matching.pk).precedents(2)[6][:3] == ("Zythologue", "Brasseur", "this matching")
    undo(matching, decision.key, person("annotator"))
    assert rows(matching) == before


def test_a_decision_reaches_another_matching(matching, person):
    other = open_matching(store_taxonomy("Third", [Item("Z", "Zythologues")]), matching.target)
    finish_runs()
    assert standing(other, "Z")[1] != "T7"
    decide(matching, "S2", "T7", person("annotator"))
    prepare_if_stale(other)
    prepare_if_stale(other)
    assert Run.objects.unfinished().count() == 1
    finish_runs()
    assert standing(other, "Z")[1] == "T7"
    assert refresh(other.pk).precedents(0)[6].mapping == "Ours → Theirs"


def test_undo_uncovers_the_decision_before_and_is_for_its_author_or_an_admin(matching, person):
    decide(matching, "S4", "T5", person("annotator"))
    second = decide(matching, "S4", None, person("annotator"))
    assert standing(matching, "S4") == ("no_category", None)
    with pytest.raises(UserError, match="no such decision"):
        undo(matching, second.key, person("annotator", "colleague"))
    undo(matching, second.key, person("admin"))
    assert standing(matching, "S4") == ("validated", "T5")
    assert LeafDecision.objects.count() == 2


def test_a_decision_sent_twice_is_recorded_once(matching, person):
    key = uuid.uuid4()
    assert decide(matching, "S4", "T5", person("annotator"), key) == decide(
        matching, "S4", "T5", person("annotator"), key
    )
    with pytest.raises(UserError, match="already used"):
        decide(matching, "S4", "T6", person("annotator"), key)


def test_turning_automation_off_sends_automatic_matches_back_to_review(matching):
    calibration.change_policy(mode="off")
    finish_runs()
    assert Matching.objects.get().counts["auto"] == 0
    assert calibration.count_waiting(0.9) >= 1
    assert policy_of(System.OFFERS).threshold == 0.9


def test_the_papers_score_can_be_chosen_later_and_decisions_stay(matching, person):
    decide(matching, "S2", "T7", person("annotator"))
    open_matching(matching.source, matching.target, scoring="paper")
    assert standing(matching, "S1") == ("pending", None)
    finish_runs()
    assert [standing(matching, code)[1] for code in ("S1", "S2", "S3")] == [None, "T7", "T7"]


def test_only_finished_or_imported_work_is_evidence(matching, person):
    for item in SOURCE[:-1]:
        decide(matching, item.code, "T1", person("annotator"))
    assert calibration.fair_leaves() == {}
    decide(matching, "S6", None, person("annotator"))
    calibration.calibrate_if_evidence_changed()
    finish_runs()
    # Had the replay seen the decisions, it would have followed them onto T1.
    assert calibration.own_evidence().right == [True, False, False, False, False, False]


def test_the_demo_certifies_a_modest_target_and_deleting_its_evidence_withdraws_that(db):
    todo = load_demo()
    finish_runs()
    assert load_demo() == todo
    counts = refresh(todo.pk).matching.counts
    assert counts["auto"] > 5 < counts["review"]
    calibration.calibrate_if_evidence_changed()
    finish_runs()
    policy = calibration.change_policy(target_precision=0.7)
    assert policy.certified
    easy, hard = ([Proposal(estimate, []) for estimate in estimates] for estimates in ([0.99], [0.8, 0.65, 0.6, 0.55]))
    assert threshold_for("blend", active_version(), easy) == policy.threshold < 0.6
    assert threshold_for("blend", active_version(), hard) == 0.6
    assert threshold_for("paper", active_version(), easy) == 0.9
    Matching.objects.exclude(pk=todo.pk).delete()
    calibration.calibrate_if_evidence_changed()
    finish_runs()
    assert not policy_of(System.MATCHING).certified


def test_impossible_matchings_are_refused(matching, monkeypatch):
    with pytest.raises(UserError, match="two different"):
        open_matching(matching.source, matching.source)
    with pytest.raises(UserError, match="already named"):
        store_taxonomy("Ours", SOURCE[:2])
    monkeypatch.setattr(items, "MOST_PAIRS", 10)
    with pytest.raises(UserError, match="split the source"):
        open_matching(matching.target, matching.source)
