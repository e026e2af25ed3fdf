"""The bulk view, in a browser."""

import pytest
from playwright.sync_api import expect

from offers.models import Decision, Offer
from offers.records import OfferText
from review.actions import decide
from tests.accessibility import serious_findings
from tests.browsing import Held, at_rest, cut, press
from tests.factories import JOBS
from tests.review.screens import says, standing

LONG_TITLE = "Boulanger pétrisseur en boulangerie artisanale de centre-ville, équipe de nuit H/F"


@pytest.fixture
def bakers(transactional_db, waiting):
    titles = ("Boulanger 1", "Boulanger 2", "Boulanger 3", LONG_TITLE)
    return [waiting(text=OfferText(title, JOBS["D1102"].description)) for title in titles]


@pytest.fixture
def page(bakers, waiting, page_as):
    """Four bakers are shown, and a mason comes next."""
    waiting("F1703")
    page = at_rest(page_as("annotator", "ann"), "/review/bulk/")
    offers(page, "D1102", 4)
    return page


def offers(page, code, ticked):
    expect(page.locator("#stage:not([inert]) .batch")).to_have_attribute("data-code", code)
    expect(page.locator("#ticked")).to_have_text(str(ticked))


def test_a_second_enter_never_confirms_the_next_batch(page):
    loading = Held(page, "**/batch/*")
    press(page, "Enter")
    page.clock.run_for(320)
    page.keyboard.press("Enter")
    loading.release()
    offers(page, "F1703", 1)
    page.clock.run_for(130)
    page.keyboard.press("Enter")
    expect(page.locator("#last")).to_contain_text("Too quick")
    assert standing() == [["D1102"]] * 4


def test_unticked_offers_come_back_unticked_after_an_undo(page, bakers):
    saving = Held(page, "**/confirm/")
    press(page, "Space", "ArrowRight", "Space", "Enter", "u")
    saving.release()
    says(page, "2 confirmations undone")
    offers(page, "D1102", 2)
    assert standing() == []
    press(page, "Enter")
    says(page, "2 offers confirmed as D1102")
    assert list(Offer.objects.filter(code="D1102", queued=True).order_by("pk")) == bakers[:2]


def test_an_undo_takes_back_all_it_can_and_names_the_rest(page, bakers, person):
    press(page, "Enter")
    says(page, "4 offers confirmed as D1102")
    undoing = Held(page, "**/undo/")
    press(page, "u")
    says(page, "Undoing…")
    decide(person("admin"), bakers[1].pk, ["D1104"], replaces=Decision.objects.get(offer=bakers[1]).pk)
    undoing.release()
    says(page, "3 confirmations undone")
    expect(page.locator("#refusals")).to_contain_text("“Boulanger 2”: This offer has been decided again since.")
    assert standing() == [["D1104"]]


def test_an_offer_that_a_colleague_decided_first_is_not_counted_as_confirmed(page, bakers, bob):
    saving = Held(page, "**/confirm/")
    press(page, "Enter")
    decide(bob, bakers[2].pk, ["D1104"])
    saving.release()
    says(page, "3 offers confirmed as D1102")
    expect(page.locator("#refusals")).to_contain_text("“Boulanger 3”: A colleague decided it first")


def test_a_batch_confirmed_offline_is_sent_from_any_other_page(page):
    context = page.context
    mend = cut(context, "**/confirm/")
    press(page, "Enter")
    expect(page.locator("#outbox")).to_be_visible()
    page.close()
    other = context.new_page()
    other.goto("/offers/")
    expect(other.locator("#outbox:visible")).to_contain_text("Not saved yet: 1")
    mend()
    other.reload()
    expect(other.get_by_text("has now been sent")).to_be_visible()
    assert standing() == [["D1102"]] * 4


def test_a_batch_that_fails_to_load_says_so_and_is_tried_again(page):
    mend = cut(page, "**/batch/*")
    press(page, "Enter")
    expect(page.get_by_text("The next batch could not be loaded")).to_be_visible()
    says(page, "4 offers confirmed as D1102")
    mend()
    page.clock.run_for(5000)
    offers(page, "F1703", 1)


def test_long_titles_are_whole_and_the_page_has_no_serious_finding(page):
    assert page.get_by_text(LONG_TITLE).evaluate("title => title.scrollHeight <= title.clientHeight + 1")
    page.clock.resume()
    assert serious_findings(page) == []
