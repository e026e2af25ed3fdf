"""The reviewer screen with colleagues and a slow or broken network: it says only what the server did."""

import pytest
from playwright.sync_api import expect

from offers.models import Decision, Offer
from review import quality
from review.actions import decide
from review.models import Flag, Lease, SecondReview
from tests.browsing import Held, at_rest, cut, press
from tests.review.screens import says, shows, standing

pytestmark = pytest.mark.usefixtures("transactional_db", "no_decoys")


@pytest.fixture
def page_of(page_as):
    return lambda name, path="/review/": at_rest(page_as("admin" if name == "admin" else "annotator", name), path)


def test_a_key_that_comes_with_the_next_offer_is_ignored_and_a_save_is_claimed_only_once_made(waiting, page_of):
    waiting(), waiting("F1703")
    page = page_of("ann")
    shows(page, "Boulanger")
    saving = Held(page, "**/decide/")
    press(page, "Enter")
    shows(page, "Maçon")
    page.clock.run_for(450)
    page.keyboard.press("Enter")
    expect(page.locator("#last")).to_contain_text("Too quick")
    says(page, "Saving…")
    saving.release()
    says(page, "Saved")
    assert standing() == [["D1102"]]


@pytest.mark.parametrize("codes", [["N4101"], [], ["N4101", "J1506"]])
def test_enter_keeps_a_reopened_decision_wherever_the_mouse_rests(waiting, ann, page_of, codes):
    offer = waiting()
    decide(ann, offer.pk, codes)
    page = page_of("ann", f"/review/offers/{offer.pk}/")
    page.locator(".suggestions button").first.hover()
    expect(page.locator(".verdict")).not_to_contain_text("Ĉ")
    saving = Held(page, "**/decide/")
    press(page, "Enter")
    expect(page.locator("[data-end=saving]")).to_be_visible()
    saving.release()
    expect(page.locator("#result")).to_have_text("Saved")
    assert standing() == [codes]


def test_an_undone_skip_does_not_bring_back_an_offer_that_a_colleague_has(waiting, page_of):
    waiting(), waiting("F1703")
    ann = page_of("ann")
    shows(ann, "Boulanger")
    press(ann, "s")
    says(ann, "Skipped")
    shows(page_of("bob"), "Boulanger")
    undoing = Held(ann, "**/undo/")
    press(ann, "u")
    press(ann, "1", "/", *"cuisinier")
    says(ann, "Undoing…")
    undoing.release()
    expect(ann.locator("#last")).to_contain_text("That offer has gone to a colleague.")
    press(ann, "Enter")  # the search was for that offer, not for the next
    expect(ann.locator("#picker")).to_be_hidden()
    says(ann, "Undone")
    shows(ann, "Maçon")
    assert standing() == []


def test_a_second_tab_gets_other_offers_and_a_reload_the_same(waiting, page_of):
    waiting(), waiting("F1703"), waiting("G1602")
    first = page_of("ann")
    shows(first, "Boulanger")
    second = first.context.new_page()
    claiming = Held(second, "**/claim/")
    second.goto("/review/")
    first.reload()
    shows(first, "Boulanger")
    claiming.release()
    shows(second, "Cuisinier")


def test_an_offer_that_went_to_a_colleague_during_a_break_leaves_the_screen(waiting, bob, served, page_of):
    baker, _ = waiting(), waiting("F1703")
    page = page_of("ann")
    shows(page, "Boulanger")
    Lease.objects.filter(offer=baker).delete()
    assert served(bob) == [baker]
    page.clock.fast_forward("20:00")
    page.mouse.move(5, 5)
    shows(page, "Maçon")
    expect(page.locator("#last")).to_contain_text("gone to a colleague")


def test_a_correction_that_a_colleague_beat_is_a_second_review_which_can_be_reopened(waiting, bob, page_of):
    offer = waiting(status="auto", threshold=0.1, queued=False)
    page = page_of("ann", f"/review/offers/{offer.pk}/")
    shows(page, "Boulanger")
    saving = Held(page, "**/decide/")
    press(page, "n")
    decide(bob, offer.pk, ["D1102"])
    saving.release()
    expect(page.locator("#result")).to_have_text("Kept as a second review")
    page.goto("/review/history/")
    page.get_by_role("row").filter(has_text="Second review").get_by_role("link", name="Reopen").click()
    expect(page.locator("[data-keep]")).to_contain_text("No category fits")
    expect(page.locator("#stage")).not_to_contain_text("bob")
    press(page, "1")
    expect(page.locator("#result")).to_have_text("Kept as a second review")
    assert list(SecondReview.objects.answered().values_list("codes", "state")) == [(["D1102"], "agreed")]
    assert Decision.objects.get().user == bob


def test_a_refused_correction_shows_the_decision_that_now_stands(waiting, ann, person, page_of):
    offer = waiting()
    first = decide(ann, offer.pk, ["D1102"]).decision_id
    page = page_of("ann", f"/review/offers/{offer.pk}/")
    shows(page, "Boulanger")
    saving = Held(page, "**/decide/")
    press(page, "n")
    decide(person("admin"), offer.pk, ["N4101"], replaces=first)
    saving.release()
    says(page, "Not recorded")
    expect(page.locator(".offer-text .notice")).to_contain_text("N4101")
    page.goto("/review/history/")
    expect(page.locator("#refusals")).to_contain_text("decided again since")
    page.locator("#refusals").get_by_role("button").click()
    page.reload()
    expect(page.locator("#refusals")).to_be_empty()


def test_a_flag_that_an_admin_has_settled_is_not_said_to_be_undone(waiting, person, page_of):
    offer = waiting()
    page = page_of("ann")
    shows(page, "Boulanger")
    press(page, "f")
    page.keyboard.type("Spam\n")
    says(page, "Flagged for an admin")
    undoing = Held(page, "**/undo/")
    press(page, "u")
    decide(person("admin"), offer.pk, [])
    undoing.release()
    says(page, "Not undone")
    expect(page.locator("#refusals")).to_contain_text("This flag has already been settled.")
    expect(page.locator("#stage")).to_be_hidden()
    assert Flag.objects.count() == 1


def test_a_disputed_and_suspect_decision_stays_listed_when_its_author_reopens_it(waiting, ann, bob, page_of):
    offer = waiting(correctness=0.95)
    decide(ann, offer.pk, ["N4101"])
    decide(bob, offer.pk, ["D1102"])
    page = page_of("ann", f"/review/offers/{offer.pk}/")
    shows(page, "Boulanger")
    mend = cut(page, "**/decide/")
    press(page, "Enter")
    expect(page.locator("#outbox")).to_be_visible()
    mend()
    page.get_by_role("button", name="Try now").click()
    expect(page.locator("#result")).to_have_text("Saved")
    admin = page_of("admin", "/review/suspects/")
    expect(admin.get_by_role("link", name="Check")).to_be_visible()
    admin.goto("/review/disputes/")
    admin.get_by_role("link", name="Settle", exact=True).click()
    shows(admin, "Boulanger")
    press(admin, "Enter")
    expect(admin.locator("#result")).to_have_text("Saved")
    assert (quality.suspect_labels(), SecondReview.objects.current("disputed").count()) == ([], 0)


def test_an_undone_decision_no_longer_counts_against_agreement(waiting, bob, page_of):
    offer = waiting()
    page = page_of("ann")
    shows(page, "Boulanger")
    press(page, "n")
    says(page, "Saved")
    undoing = Held(page, "**/undo/")
    press(page, "u")
    decide(bob, offer.pk, ["D1102"])
    assert quality.agreements()[0].pairs == 1
    undoing.release()
    shows(page, "Boulanger")
    assert (quality.agreements()[0].pairs, Offer.objects.get().queued) == (0, True)


def test_typing_on_after_enter_picks_nothing_from_stale_results(waiting, page_of):
    waiting()
    page = page_of("ann")
    shows(page, "Boulanger")
    press(page, "/")
    page.keyboard.insert_text("cuisinier")
    expect(page.locator("#picker [aria-selected=true]")).to_contain_text("G1602")
    first, second = Held(page, "**/search.json?q=macon"), Held(page, "**/search.json?q=infirmier")
    page.locator("#picker input").fill("macon")
    page.keyboard.press("Enter")
    page.locator("#picker input").fill("infirmier")
    with page.expect_request_finished(lambda request: "macon" in request.url):
        first.release()
    page.keyboard.press("Enter")
    second.release()
    says(page, "Saved")
    assert standing() == [["J1506"]]


def test_enter_picks_nothing_on_a_blind_card_until_an_arrow_selects(waiting, page_of):
    waiting(audit=True)
    page = page_of("ann")
    shows(page, "Boulanger")
    press(page, "Enter")
    expect(page.locator("#last")).to_contain_text("Nothing is selected")
    press(page, "ArrowDown", "Enter")
    says(page, "Saved")
    assert standing() == [["D1102"]]


@pytest.mark.parametrize(("key", "field"), [("/", "#picker input"), ("f", "#comment")])
def test_what_is_typed_during_an_undo_fires_no_shortcut(waiting, page_of, key, field):
    waiting(), waiting("F1703"), waiting("G1602")
    page = page_of("ann")
    for title in ("Boulanger", "Maçon"):
        shows(page, title)
        press(page, "1")
        says(page, "Saved")
    undoing = Held(page, "**/undo/")
    press(page, "u", key, *"cuis")
    undoing.release()
    shows(page, "Maçon")
    press(page, *"inier")
    expect(page.locator(field)).to_have_value("cuisinier")
    press(page, "Enter")
    says(page, "Saved" if key == "/" else "Flagged for an admin")
    assert standing() == ([["D1102"], ["G1602"]] if key == "/" else [["D1102"]])


def test_with_no_offer_on_the_screen_a_pick_is_ignored_and_a_flag_waits(waiting, page_as):
    waiting()
    page = page_as("annotator")
    claiming = Held(page, "**/claim/")
    at_rest(page, "/review/")
    press(page, "/", *"cuisinier")
    expect(page.locator("#picker [aria-selected=true]")).to_contain_text("G1602")
    press(page, "Enter")
    expect(page.locator("#picker")).to_be_hidden()
    press(page, "f", *"Spam", "Enter")
    claiming.release()
    shows(page, "Boulanger")
    press(page, "Enter")
    says(page, "Flagged for an admin")
    assert (standing(), Flag.objects.get().comment) == ([], "Spam")


def test_an_admin_who_reopens_their_second_review_settles_nothing_until_they_mean_to(waiting, ann, person, page_of):
    offer = waiting()
    decide(ann, offer.pk, ["N4101"])
    decide(person("admin"), offer.pk, ["D1102"])
    page = page_of("admin", "/review/history/")
    page.get_by_role("link", name="Reopen").click()
    shows(page, "Boulanger")
    press(page, "Enter")
    expect(page.locator("#result")).to_have_text("Kept as a second review")
    assert SecondReview.objects.current("disputed").get().codes == ["D1102"]
    page.goto("/review/disputes/")
    page.get_by_role("link", name="Settle", exact=True).click()
    shows(page, "Boulanger")
    press(page, "1")
    says(page, "Saved")
    assert Decision.objects.standing().get().kind == "arbitration"
