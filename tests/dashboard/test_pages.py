from dataclasses import replace

import pytest
from playwright.sync_api import expect

from categorizer.models import ModelVersion, Recall, ReviewRule
from categorizer.threshold import change_policy
from categorizer.training import train_version
from categorizer.versions import active_version
from correctness.policy import policy_of
from offers.models import Offer
from ontology.editions import activate_edition, store_edition
from ontology.records import JobTitleRecord
from tests.factories import JOBS, finish_runs, make_offer, record_decision, small_edition

SETTINGS = {
    "mode": "manual",
    "target_precision": 90,
    "manual_threshold": 0.01,
    "confidence": 90,
    "certified_audit_share": 2,
    "uncertified_audit_share": 0,
}


@pytest.fixture
def admin(edition, client_as):
    return client_as("admin")


@pytest.mark.parametrize(
    ("tab", "admission"),
    [
        ("", "No curve yet"),
        ("quality/", "Nothing to show until the fair sample has validations."),
        ("activity/", "the true precision is unknown"),
        ("models/", "has learned nothing from your validations yet"),
        ("control/", "Nothing has been sent back so far."),
        ("editions/", "There is no earlier edition"),
    ],
)
def test_a_new_installation_says_what_it_does_not_know(admin, tab, admission):
    assert admission in admin.get(f"/dashboard/{tab}").text


def test_a_threshold_is_previewed_without_effect_then_applied_and_logged(admin):
    change_policy(mode="off", uncertified_audit_share=0.0)
    make_offer()
    make_offer(JOBS["F1703"])
    assert "2 waiting offers" in admin.get("/dashboard/threshold/", SETTINGS).text
    assert policy_of("offers").threshold is None
    admin.post("/dashboard/threshold/", SETTINGS)
    finish_runs()
    assert list(Offer.objects.values_list("status", "threshold")) == [("auto", 0.01)] * 2
    assert policy_of("offers").changes.first().user.username == "admin"


def test_a_threshold_out_of_range_changes_nothing(admin):
    before = policy_of("offers").threshold
    page = admin.post("/dashboard/threshold/", SETTINGS | {"manual_threshold": 7}, follow=True)
    assert "Nothing was changed." in page.text
    assert policy_of("offers").threshold == before


def test_a_confused_pair_leads_to_its_offers(admin, audited):
    audited(right=2, wrong=1)
    link = "/dashboard/quality/confusions/D1104/D1102/"
    assert link in admin.get("/dashboard/quality/").text
    assert list(admin.get(link).context["offers"]) == list(Offer.objects.filter(code="D1104"))


def test_a_recall_is_previewed_and_logged_and_spares_decisions(admin, audited):
    audited(right=1)
    baker, mason = make_offer(), make_offer(JOBS["F1703"])
    assert "<strong>1 assignment</strong>" in admin.get("/dashboard/control/", {"preview": 1, "code": "d1102"}).text
    assert not Recall.objects.exists()
    admin.post("/dashboard/control/recall/", {"code": "d1102"})
    change_policy(manual_threshold=0.5)
    change_policy(manual_threshold=0.0)
    finish_runs()
    statuses = dict(Offer.objects.values_list("pk", "status"))
    assert (statuses.pop(baker.pk), statuses.pop(mason.pk), *statuses.values()) == ("review", "auto", "validated")
    assert list(Recall.objects.values_list("criteria", "count")) == [({"code": "D1102"}, 1)]


def test_a_long_recall_is_finished_in_the_background(admin, audited, monkeypatch):
    monkeypatch.setattr("categorizer.recalls.BATCH", 2)
    for _ in range(5):
        make_offer()
    admin.post("/dashboard/control/recall/", {"model_version": active_version().pk})
    assert Offer.objects.filter(status="review").count() == 2
    finish_runs()
    assert Offer.objects.filter(status="review").count() == Recall.objects.get().count == 5


def test_a_rule_holds_offers_back_until_it_is_removed(admin, audited):
    admin.post("/dashboard/control/rules/", {"category": "d1102 Boulangerie"})
    assert (make_offer().status, make_offer(JOBS["F1703"]).status) == ("review", "auto")
    admin.post(f"/dashboard/control/rules/{ReviewRule.objects.get().pk}/remove/")
    finish_runs()
    assert not Offer.objects.filter(status="review").exists()


def test_two_versions_are_compared_and_the_earlier_is_put_back(admin, audited):
    audited(right=3, wrong=1)
    first, second = active_version(), train_version(ranker="paper")
    comparison = admin.get("/dashboard/models/compare/", {"first": first.pk, "second": second.pk})
    assert comparison.context["report"]["all"]["offers"] == 4
    admin.post(f"/dashboard/models/{first.pk}/activate/")
    finish_runs()
    assert ModelVersion.objects.get(active=True) == first
    assert make_offer().model_version == first.pk


def test_the_preview_counts_the_offers_that_would_leave_the_queue(admin):
    change_policy(mode="off", uncertified_audit_share=0.0)
    for audit in (False, False, True):
        make_offer(audit=audit)
    assert "2 waiting offers" in admin.get("/dashboard/threshold/", SETTINGS).text
    admin.post("/dashboard/threshold/", SETTINGS)
    assert 'hx-select="#headline"' in admin.get("/dashboard/").text  # it refreshes itself until the work is done
    finish_runs()
    page = admin.get("/dashboard/")
    assert (page.context["headline"].queue_size, 'hx-select="#headline"' in page.text) == (1, False)


def test_a_page_opened_earlier_does_not_undo_a_colleagues_change(admin):
    opened = SETTINGS | {"revision": admin.get("/dashboard/").context["panel"].revision}
    change_policy(mode="off")
    assert "Someone changed these settings" in admin.post("/dashboard/threshold/", opened, follow=True).text
    assert policy_of("offers").threshold is None


def test_a_new_admin_is_told_how_far_the_certificate_is(admin, audited):
    audited(right=5)
    change_policy(mode="certified", audit_mode="as_needed")
    make_offer()
    page = admin.get("/dashboard/")
    assert (len(page.context["window"].audits), page.context["projection"]["to_certificate"]) == (5, 25)
    assert "Review the sample" in page.text


def test_a_refutation_leads_to_the_assignments_to_recall(admin, audited):
    audited(wrong=5)
    make_offer()
    finish_runs()
    link = f"/dashboard/control/?{admin.get('/dashboard/').context['recall']}"
    assert "<strong>1 assignment</strong>" in admin.get(link).text
    for criteria in ({"since": "2999-01-01"}, {"up_to_percent": 1}):
        assert admin.get("/dashboard/control/", {"preview": 1} | criteria).context["count"] == 0


@pytest.mark.parametrize(
    ("typed", "codes", "said"),
    [("MACONNERIE", ["F1703"], "from now on"), ("erie", [], "fits several"), ("astronaute", [], "No category has")],
)
def test_a_category_can_be_given_by_its_name(admin, typed, codes, said):
    assert said in admin.post("/dashboard/control/rules/", {"category": typed}, follow=True).text
    assert list(ReviewRule.objects.values_list("value", flat=True)) == codes


def test_editions_with_the_same_codes_show_what_changed_within_them(admin):
    first, *others = small_edition().categories
    titles, texts = (*first.job_titles[1:], JobTitleRecord("Tourier")), first.texts | {"definition": ("Autre.",)}
    changed = (replace(first, job_titles=titles, texts=texts), *others)
    activate_edition(store_edition(replace(small_edition(), version="v461", categories=changed)))
    assert [len(lines) for _, lines in admin.get("/dashboard/editions/").context["changes"]] == [0, 0, 0, 1, 1, 1]


def test_apply_is_in_sight_on_a_laptop_and_no_tab_scrolls_sideways_on_a_phone(transactional_db, audited, page_as):
    audited(right=2, wrong=1)
    make_offer()
    page = page_as("admin", viewport={"width": 1280, "height": 800})
    page.goto("/dashboard/")
    page.fill("[name=manual_percent]", "55")
    expect(page.locator("#apply-policy")).to_be_in_viewport(ratio=1)
    with page.expect_navigation():
        page.click("#apply-policy")
    assert policy_of("offers").threshold == 0.55
    page.set_viewport_size({"width": 360, "height": 740})
    for tab in ("", "quality/", "activity/", "counts/", "models/", "control/?preview=1", "editions/"):
        page.goto(f"/dashboard/{tab}")
        assert (tab, page.evaluate("document.documentElement.scrollWidth")) == (tab, 360)


def test_the_projection_leaves_out_offers_that_came_with_their_codes(admin):
    change_policy(mode="certified", audit_mode="as_needed")
    waiting, imported = make_offer(), make_offer()
    record_decision(imported.pk, ["D1102"], kind="import", user=None)
    Offer.objects.filter(pk=waiting.pk).update(correctness=0.1)
    Offer.objects.filter(pk=imported.pk).update(correctness=1.0)
    assert admin.get("/dashboard/").context["projection"]["coverage"] == 0
