"""The reviewer screen, in a browser."""

import pytest
from django.contrib.sessions.models import Session
from playwright.sync_api import expect

from offers.models import Decision, Offer
from offers.records import OfferText
from review.actions import decide
from review.models import Flag
from tests.accessibility import serious_findings
from tests.browsing import at_rest, press
from tests.factories import JOBS, PASSWORD
from tests.review.screens import shows, standing


@pytest.fixture
def screen(transactional_db, waiting, no_decoys, page_as):
    """A baker, a mason and a cook wait; the first is shown and the second loaded."""
    for code in ("D1102", "F1703", "G1602"):
        waiting(code, correctness=0.55)
    page = at_rest(page_as("annotator"), "/review/")
    shows(page, "Boulanger")
    return page


def saved(page, count):
    expect(page.locator("#today")).to_have_text(str(count))
    return standing()


def test_the_keyboard_alone_decides_skips_and_flags(screen):
    expect(screen.locator(".verdict")).to_contain_text("Unsure Ĉ 55%")
    expect(screen.locator("#offer-title mark.on")).to_have_text("Boulanger")
    press(screen, "d")
    expect(screen.locator(".details [data-code=D1102]")).to_be_visible()
    press(screen, "1")
    shows(screen, "Maçon")
    expect(screen.locator("#last")).to_contain_text("Ĉ was 55%")
    press(screen, "s")
    shows(screen, "Cuisinier")
    press(screen, "f")
    screen.keyboard.type("2 jobs in 1 offer\n")
    expect(screen.get_by_text("Only the offers you skipped are left")).to_be_visible()
    screen.get_by_role("button", name="Bring back").press("Enter")
    shows(screen, "Maçon")
    press(screen, "n")
    expect(screen.get_by_text("All done")).to_be_visible()
    assert saved(screen, 2) == [["D1102"], []]
    assert Flag.objects.get().comment == "2 jobs in 1 offer"


def test_digits_work_on_azerty_and_the_keypad_and_keep_their_place(screen):
    codes = screen.locator(".suggestions .code")
    five = codes.all_text_contents()
    press(screen, "m")
    expect(codes).to_have_count(len(JOBS))
    assert codes.all_text_contents()[:5] == five
    press(screen, "a")
    for key, code in (("é", "Digit2"), ("3", "Numpad3"), ("&", "Digit1"), ("'", "Digit4")):
        screen.dispatch_event("body", "keydown", {"key": key, "code": code})
    expect(screen.get_by_text("Three at most")).to_be_visible()
    press(screen, "p", "Enter")
    assert saved(screen, 1) == [[five[2], five[0], five[1]]]


def test_search_and_the_tree_reach_any_category_and_digits_do_not_fire_there(screen):
    press(screen, "/")
    screen.keyboard.type("n41")
    expect(screen.get_by_role("option").filter(has_text="N4101")).to_be_visible()
    screen.get_by_role("combobox", name="Code, name").fill("")
    screen.keyboard.type("infirmiere\n")
    shows(screen, "Maçon")
    press(screen, "/")
    for expected in ("D", "D11", "D1101"):
        expect(screen.locator("#picker [aria-selected=true] .code")).to_have_text(expected)
        screen.keyboard.press("Enter")
    assert saved(screen, 2) == [["J1506"], ["D1101"]]


def test_a_double_press_records_one_decision_and_undo_takes_it_back(screen):
    press(screen)
    screen.evaluate("""() => { for (const _ of [1, 2]) document.body.dispatchEvent(
        new KeyboardEvent("keydown", {key: "2", code: "Digit2", bubbles: true})) }""")
    assert len(saved(screen, 1)) == 1
    shows(screen, "Maçon")
    press(screen, "u")
    shows(screen, "Boulanger")
    assert saved(screen, 0) == []
    press(screen, "Enter")
    assert saved(screen, 1) == [["D1102"]]
    assert list(Decision.objects.order_by("pk").values_list("kind", flat=True)) == ["review", "undo", "review"]


def test_a_failed_save_is_announced_survives_a_reload_and_is_recorded_once(screen):
    def lose_the_answer(route):
        route.fetch()
        route.abort()

    screen.on("dialog", lambda dialog: dialog.accept())
    screen.route("**/review/decide/", lose_the_answer)
    press(screen, "1")
    expect(screen.get_by_text("Saving failed.")).to_be_visible()
    shows(screen, "Maçon")
    press(screen, "1")
    screen.reload()
    expect(screen.locator("#outbox:visible")).to_contain_text("Not saved yet: 2")
    shows(screen, "Cuisinier")
    screen.unroute_all(behavior="wait")
    screen.evaluate("dispatchEvent(new Event('online'))")
    assert saved(screen, 2) == [["D1102"], ["F1703"]]
    assert Decision.objects.count() == 2
    expect(screen.locator("#outbox")).to_be_hidden()


def test_a_decision_outlives_an_expired_login(screen):
    Session.objects.all().delete()
    press(screen, "1")
    expect(screen.locator("#outbox").get_by_text("Your login has expired.")).to_be_visible()
    screen.locator("#outbox").get_by_role("link").click()
    screen.fill("[name=username]", "annotator")
    screen.fill("[name=password]", PASSWORD)
    screen.keyboard.press("Enter")
    shows(screen, "Maçon")
    assert saved(screen, 1) == [["D1102"]]


def test_a_refusal_names_its_cause_and_colleagues_are_not_all_done(screen, bob, served):
    served(bob, 9)
    changed = JOBS["D1102"]._replace(title="Boulanger tourier")
    Offer.objects.filter(title__startswith="Boulanger").update(title=changed.title, text_hash=changed.digest())
    press(screen, "1")
    expect(screen.locator("#refusals")).to_contain_text("The text of this offer changed")
    for title in ("Maçon", "Boulanger"):
        shows(screen, title)
        press(screen, "1")
    expect(screen.get_by_text("The rest are with colleagues")).to_be_visible()
    assert saved(screen, 2) == [["F1703"], ["D1102"]]


def test_a_filter_chosen_by_keyboard_gives_the_keys_back(screen):
    screen.focus("[name=order]")
    press(screen, "ArrowDown", "ArrowDown")
    expect(screen.locator("[name=order]")).to_have_value("most_sure")
    shows(screen, "Cuisinier")
    press(screen, "1")
    assert saved(screen, 1) == [["G1602"]]


def test_an_admin_settles_a_dispute_in_french_in_the_dark_on_a_tablet(transactional_db, waiting, page_as, ann, bob):
    offer = waiting()
    decide(ann, offer.pk, ["N4101"])
    decide(bob, offer.pk, ["D1102"])
    page = page_as(
        "admin", locale="fr-FR", color_scheme="dark", has_touch=True, viewport={"width": 768, "height": 1024}
    )
    page.clock.install()
    page.goto("/review/disputes/")
    assert serious_findings(page) == []
    page.get_by_role("link", name="Trancher", exact=True).tap()
    choice = page.locator(".suggestions button").filter(has_text="Seconde relecture")
    expect(choice).to_be_in_viewport(ratio=1)
    assert serious_findings(page) == []
    press(page)
    choice.tap()
    page.locator("#back").tap()
    assert list(Decision.objects.standing().values_list("kind", "codes")) == [("arbitration", ["D1102"])]
    for path in ("history", "team"):
        page.goto(f"/review/{path}/")
        assert serious_findings(page) == []


@pytest.mark.parametrize(("width", "height"), [(1366, 650), (390, 780)])
def test_a_long_offer_fits_a_laptop_or_a_phone_with_no_serious_finding(
    transactional_db, waiting, page_as, width, height
):
    waiting(text=OfferText("Boulanger H/F", "Vous pétrissez le pain.\n" * 200))
    page = page_as("annotator", viewport={"width": width, "height": height})
    page.clock.install()
    page.goto("/review/")
    for control in ("#offer-title", ".suggestions li:nth-child(5)", "[data-key=n]"):
        expect(page.locator(control)).to_be_in_viewport(ratio=0.99)
    assert page.evaluate("document.documentElement.scrollWidth") == width
    if width > height:
        assert page.evaluate("document.documentElement.scrollHeight") == height
        for keys in (["d", "a", "1", "2"], ["?"], ["Escape", "/"]):
            press(page, *keys)
            assert serious_findings(page) == []


def test_no_language_is_claimed_for_an_offer_but_the_rome_is_french(screen):
    for part, language in (("#offer-title", ""), (".offer-text .prose", ""), (".suggestions strong", "fr")):
        assert screen.locator(part).first.evaluate("part => part.closest('[lang]').lang") == language
