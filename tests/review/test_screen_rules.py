"""Saying it once, in a browser."""

import pytest
from playwright.sync_api import expect

from offers.models import Decision, Offer, TitleRule
from review import same_title
from tests.accessibility import serious_findings
from tests.browsing import Held, at_rest, cut, press
from tests.factories import make_offer
from tests.review.screens import says, shows, standing

pytestmark = pytest.mark.usefixtures("transactional_db", "no_decoys")


@pytest.fixture
def page(waiting, page_as):
    waiting("F1703")
    for source in ("a", "a", "b", "b"):
        waiting(source=source)
    page = at_rest(page_as("annotator", "ann"), "/review/?order=most_repeated")
    shows(page, "Boulanger")
    return page


def left():
    return Offer.objects.filter(queued=True).count()


def test_two_keys_file_them_all_and_one_brings_them_back(page):
    expect(page.locator("[data-key=t]")).to_contain_text("Apply to 3 more")
    press(page, "t")
    expect(page.locator(".same-title h3")).to_contain_text("3 other waiting offers", use_inner_text=True)
    expect(page.locator(".same-title li")).to_contain_text(["Vous pétrissez"] * 3)
    saving = Held(page, "**/decide/")
    press(page, "1")
    says(page, "Saving…")
    expect(page.locator("#stage")).to_be_hidden()  # the next card had the same title
    saving.release()
    says(page, "Saved, with 3 more offers")
    shows(page, "Maçon")
    expect(page.locator(".same-title")).to_have_count(0)
    assert (standing(), left(), TitleRule.objects.get().kept) == ([["D1102"]], 1, False)
    press(page, "u")
    says(page, "Undone")
    expect(page.locator("#last")).to_contain_text("3 other offers are back in the queue")
    shows(page, "Boulanger")
    assert (standing(), left()) == ([], 5)


def test_a_rule_is_kept_for_one_source_through_a_broken_network(page):
    press(page, "r")
    expect(page.get_by_label("Keep as a rule")).to_be_checked()
    page.get_by_label("Only from “a”").check()
    expect(page.locator(".same-title h3")).to_contain_text("1 other waiting offer with", use_inner_text=True)
    mend = cut(page, "**/decide/")
    press(page, "n")
    expect(page.locator("#outbox")).to_be_visible()
    assert left() == 5
    mend()
    page.clock.run_for(10_000)
    says(page, "Saved, with 1 more offer")
    expect(page.locator("#last")).to_contain_text("Kept as rule")
    assert [make_offer(source=source).status for source in "ab"] == ["no_category", "review"]


def test_nothing_is_applied_before_the_count_is_shown_or_after_escape(page):
    counting = Held(page, "**/same-title/*")
    press(page, "t", "1")
    expect(page.locator("#last")).to_contain_text("Still counting")
    counting.release()
    expect(page.locator(".same-title")).to_be_visible()
    press(page, "Escape", "1")
    says(page, "Saved")
    assert (left(), TitleRule.objects.count()) == (4, 0)


def test_an_admin_imports_and_withdraws_on_a_phone(waiting, page_as):
    waiting(), waiting()
    page = page_as("admin", viewport={"width": 390, "height": 800})
    page.goto("/review/")
    page.locator("[data-key=t]").click()
    expect(page.locator(".same-title")).to_be_visible()
    assert serious_findings(page) == []
    page.goto("/review/rules/")
    file = {"name": "rules.csv", "mimeType": "text/csv", "buffer": b"titre;rome\nBoulanger;D1104\n"}
    page.locator("[type=file]").set_input_files(file)
    page.get_by_role("button", name="Import this file").click()
    expect(page.locator("main")).to_contain_text("They filed 2 offers")
    assert serious_findings(page) == []
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    page.locator("summary", has_text="Withdraw").click()
    page.get_by_role("button", name="Withdraw, and queue 2 offers").click()
    expect(page.locator("main")).to_contain_text("2 offers are back in the queue")
    assert left() == 2


@pytest.mark.parametrize(("codes", "named"), [(["N4101"], "N4101"), ([], "No category fits")])
def test_enter_keeps_what_a_rule_says(waiting, ann, page_as, codes, named):
    first, ruled = waiting(), waiting()
    same_title.decide(ann, first.pk, codes, {"keep": True, "own_source": False})
    page = at_rest(page_as("annotator"), f"/review/offers/{ruled.pk}/")
    expect(page.locator(".offer-text .notice")).to_contain_text(f"By rule {named}")
    press(page, "Enter")
    says(page, "Saved")
    assert Decision.objects.values_list("kind", "codes").get(offer=ruled) == ("correction", codes)


def test_a_remark_about_a_rule_does_not_deny_that_the_correction_was_saved(waiting, ann, page_as):
    offer = waiting()
    rule = same_title.decide(ann, offer.pk, ["N4101"], {"keep": True, "own_source": False})[1].rule
    page = at_rest(page_as("annotator", "ann"), f"/review/offers/{offer.pk}/")
    shows(page, "Boulanger")
    press(page, "n")
    says(page, "Saved")
    expect(page.locator("#refusals .warn")).to_contain_text(f"Rule {rule} still files")
    expect(page.locator("#refusals")).not_to_contain_text("Not ")
