import pytest
from playwright.sync_api import expect

from matching.decisions import decide, open_matching
from matching.demo import load_demo
from matching.files.items import Item
from matching.taxonomies import store_taxonomy
from tests.accessibility import serious_findings
from tests.browsing import Held, at_rest, cut, press

pytestmark = pytest.mark.django_db(transaction=True)

PATIENCE_MS = 800  # the screen stops waiting for a save, and has not tried it again yet


@pytest.fixture
def page_of(matching, page_as):
    return lambda name: at_rest(page_as("annotator", name), f"/matching/{matching.pk}/")


@pytest.fixture
def page(page_of):
    page = page_of("annotator")
    on(page, "Zythologue")
    return page


def says(page, result):
    expect(page.locator("#last strong")).to_have_text(result)


def on(page, label):
    expect(page.locator("#matching")).to_have_attribute("data-busy", "false")
    expect(page.locator("#leaf-label")).to_have_text(label)


def search(page, query):
    page.keyboard.press("/")
    page.keyboard.type(query)


def test_a_mapping_is_previewed_imported_and_undone(page_as, matching, person):
    page = page_as("annotator")
    page.goto(f"/matching/{matching.pk}/")
    decide(matching, "S2", "T7", person("annotator", "colleague"))
    page.get_by_role("link", name="Imports and settings").click()
    page.set_input_files("[name=file]", {"name": "m.csv", "mimeType": "text/csv", "buffer": b"from,to\nS2,T8\nS4,T5"})
    page.get_by_role("button", name="Preview the changes").click()
    page.get_by_label("Replace them").check()
    assert serious_findings(page) == []
    page.get_by_role("button", name="Import the file").click()
    expect(page.get_by_text("New matches: 1. Changed: 1.")).to_be_visible()
    assert serious_findings(page) == []
    page.get_by_role("button", name="Undo the import").click()
    expect(page.get_by_text("The import is undone")).to_be_visible()
    assert matching.decisions.answers() == {1: [6]}


def test_the_keyboard_searches_decides_skips_and_undoes(page, matching):
    search(page, "brasseuse")
    page.keyboard.press("Enter")
    on(page, "Zythologue adjoint")
    expect(page.locator("#suggestions li").first).to_contain_text("Earlier case: Zythologue → Brasseur")
    press(page)
    # The top row's first key, as AZERTY sends it, pressed twice.
    key = "document.body.dispatchEvent(new KeyboardEvent('keydown', {key: '&', code: 'Digit1', bubbles: true}))"
    page.evaluate(f"{key}; {key}")
    on(page, "Pose de carrelage et de parquet")
    page.keyboard.press("s")
    on(page, "???")
    expect(page.locator("#unrecognised")).to_be_visible()
    press(page, "n")
    on(page, "Pose de carrelage et de parquet")
    assert matching.decisions.answers() == {1: [6], 2: [6], 5: []}

    page.reload()
    on(page, "Pose de carrelage et de parquet")
    page.keyboard.press("u")
    on(page, "???")
    expect(page.locator("#leaf-state")).to_have_text("To review")
    assert matching.decisions.answers() == {1: [6], 2: [6]}


def test_typing_fires_no_shortcut_and_the_tree_is_browsed_with_arrows(page, matching):
    search(page, "1 nus")
    expect(page.locator("#no-result")).to_be_visible()
    page.keyboard.press("Escape")
    assert matching.decisions.answers() == {}
    page.keyboard.press("ArrowLeft")
    on(page, "Comptabilité générale")
    expect(page.locator("#leaf-state")).to_have_text("Automatic")
    press(page, "/", "ArrowDown", "Enter")
    on(page, "Zythologue")
    assert matching.decisions.answers() == {0: [1]}


def test_the_mouse_filters_the_automatic_matches_and_corrects_one(page, matching):
    page.locator("#filter").select_option("auto")
    on(page, "Comptabilité générale")
    expect(page.locator("#source")).not_to_contain_text("Zythologue")
    page.locator("#target").get_by_text("Bâtiment").click()
    press(page)
    with page.expect_response("**/decide/"):
        page.locator("#target").get_by_text("Pose de parquet").click()
    assert matching.decisions.answers() == {0: [5]}


def test_a_failed_save_is_said_kept_and_sent_later(page, matching):
    mend = cut(page, "**/decide/")
    press(page, "n")
    expect(page.get_by_text("Saving failed.")).to_be_visible()
    page.clock.run_for(PATIENCE_MS)
    on(page, "Zythologue adjoint")
    expect(page.locator("#source li", has_text="S2")).to_contain_text("Not saved yet")
    mend()
    page.get_by_role("button", name="Try now").click()
    expect(page.locator("#outbox")).to_be_hidden()
    assert matching.decisions.answers() == {1: []}


def test_a_search_begun_during_a_save_keeps_its_letters(page, matching):
    saving = Held(page, "**/decide/")
    press(page, "n", "/")
    page.keyboard.type("vig")
    saving.release()
    says(page, "Saved")
    press(page, "n", "e")
    on(page, "Zythologue adjoint")
    expect(page.locator("#search")).to_have_value("vigne")
    assert matching.decisions.answers() == {1: []}


def test_two_people_get_two_leaves_and_neither_overwrites_the_other_unseen(page, page_of, matching):
    while not matching.leases.exists():
        page.wait_for_timeout(10)
    bob = page_of("bob")
    on(bob, "Zythologue adjoint")
    press(bob, "ArrowLeft")
    expect(bob.locator("#taken")).to_have_text("Someone else has this leaf open: annotator")
    saving = Held(bob, "**/decide/")
    press(bob, "n")
    search(page, "brasseur\n")
    says(page, "Saved")
    saving.release()
    says(bob, "Not recorded")
    expect(bob.locator("#refusals")).to_contain_text("annotator has decided this leaf since: Brasseur.")
    assert matching.decisions.answers() == {1: [6]}
    bob.locator("#refusals").get_by_role("link").click()
    on(bob, "Zythologue")
    expect(bob.locator("#chosen")).to_contain_text("Brasseur")
    press(bob, "n")
    says(bob, "Saved")
    press(page, "u")
    says(page, "Not undone")
    assert matching.decisions.answers() == {1: []}


def test_of_two_people_who_open_a_matching_at_once_the_later_moves_on(page_of, page_as, matching):
    late, asked = page_as("annotator", "bob"), []
    late.route(
        "**/hold/",
        lambda route: asked.append(route) if route.request.post_data_json["leaf"] == 1 else route.continue_(),
    )
    on(at_rest(late, f"/matching/{matching.pk}/"), "Zythologue")
    on(page_of("ann"), "Zythologue")
    while not (asked and matching.leases.exists()):
        late.wait_for_timeout(10)
    asked[0].continue_()
    on(late, "Zythologue adjoint")


def test_an_undo_made_offline_is_not_said_to_be_done(page, matching):
    press(page, "n")
    on(page, "Zythologue adjoint")
    mend = cut(page, "**/undo/")
    press(page, "u")
    expect(page.get_by_text("Saving failed.")).to_be_visible()
    says(page, "Undoing…")
    expect(page.locator("#leaf-state")).to_have_text("No equivalent")
    mend()
    page.get_by_role("button", name="Try now").click()
    says(page, "Undone")
    expect(page.locator("#leaf-state")).to_have_text("To review")
    assert matching.decisions.answers() == {}


def test_a_decision_in_a_deleted_matching_is_refused_once(page, matching):
    saving = Held(page, "**/decide/")
    press(page, "n")
    matching.delete()
    saving.release()
    says(page, "Not recorded")
    expect(page.locator("#refusals")).to_contain_text("has been deleted")
    expect(page.locator("#source li", has_text="S2")).to_contain_text("To review")
    assert page.evaluate("Object.keys(localStorage).filter((key) => key.startsWith('outbox'))") == []


def test_a_leaf_shows_all_its_targets_and_enter_keeps_them(matching, person, page_of):
    matching.decisions.create(leaf=3, targets=[6, 5], imported=True)
    decide(matching, "S6", None, person("annotator"))
    page = page_of("annotator")
    on(page, "Zythologue")
    for row, answer in (("S4", ["T7 Brasseur", "T6 Pose de parquet"]), ("S6", [])):
        page.locator("#source li", has_text=row).click()
        expect(page.locator("#chosen li")).to_have_text(answer)
        expect(page.locator("#leaf-correctness")).to_be_hidden()
        press(page, "Enter")
        on(page, "Zythologue")
    assert matching.decisions.count() == 2


def test_a_decision_that_the_first_release_left_in_the_browser_is_sent(page, matching, person):
    entry = {"url": "decide/", "body": {"source": "S2", "target": "T7", "token": "1" * 32}}
    key = f"outbox:1:{person('annotator').pk}:matching-{matching.pk}:1:000000:{'1' * 32}"
    page.evaluate("([key, entry]) => localStorage.setItem(key, JSON.stringify(entry))", [key, entry])
    page.goto("/matching/")
    expect(page.get_by_text("has now been sent")).to_be_visible()
    assert matching.decisions.answers() == {1: [6]}


def test_labels_stay_text(matching, page_as):
    label = "<b>Pose</b> & </script> co"
    other = open_matching(store_taxonomy("<i>x</i>", [Item("<1>", label, (label,))]), matching.target)
    page = page_as("annotator")
    page.goto(f"/matching/{other.pk}/")
    on(page, label)
    assert page.locator("main b, main i").count() == 0


def test_the_pages_have_no_serious_finding_and_the_screen_needs_no_scrolling(page_as):
    screen = f"/matching/{load_demo().pk}/"
    for options in ({"color_scheme": "light"}, {"color_scheme": "dark", "locale": "fr-FR"}):
        page = page_as("admin", viewport={"width": 1366, "height": 650}, **options)
        page.goto(screen)
        expect(page.locator("#suggestions li:visible")).to_have_count(5)
        expect(page.locator("#suggestions li").nth(4)).to_be_in_viewport(ratio=0.95)
        assert page.evaluate("document.documentElement.scrollHeight <= innerHeight")
        assert serious_findings(page) == []
    search(page, "e")
    expect(page.locator("#target li:not([aria-expanded])").nth(7)).to_be_in_viewport()
    page.set_viewport_size({"width": 390, "height": 780})
    page.reload()
    for control in ("#leaf-label", "#suggestions li:nth-child(3)", "[data-key=n]"):
        expect(page.locator(control)).to_be_in_viewport(ratio=0.95)
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    for path in ("/matching/", "/matching/taxonomies/", "/matching/threshold/"):
        page.goto(path)
        assert serious_findings(page) == []


@pytest.mark.parametrize("by_filter", [False, True])
def test_moving_before_the_first_answer_still_opens_a_leaf(page_as, matching, by_filter):
    page = page_as("annotator")
    holding = Held(page, "**/hold/")
    at_rest(page, f"/matching/{matching.pk}/")
    holding.wait()
    if by_filter:
        page.locator("#filter").select_option("no_category")
    else:
        page.keyboard.press("ArrowLeft")
    holding.release()
    on(page, "Comptabilité générale" if by_filter else "Zythologue")
