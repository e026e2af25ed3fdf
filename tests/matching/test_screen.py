import pytest
from playwright.sync_api import expect

from matching.decisions import open_matching
from matching.demo import load_demo
from matching.files.items import Item
from matching.taxonomies import store_taxonomy
from tests.accessibility import serious_findings

pytestmark = pytest.mark.django_db(transaction=True)

PAST_DOUBLE_PRESS_MS = 320
PAST_PATIENCE_MS = 900  # the screen stops waiting for a save, and has not tried it again yet


@pytest.fixture
def page(matching, page_as):
    """Its clock moves only when a test says so: however slow the machine, the screen waits for each save."""
    page = page_as("annotator")
    page.clock.install(time="2030-01-01T08:00:00")
    page.clock.pause_at("2030-01-01T09:00:00")
    page.goto(f"/matching/{matching.pk}/")
    on(page, "Zythologue")
    return page


def on(page, label):
    expect(page.locator("#matching")).to_have_attribute("data-busy", "false")
    expect(page.locator("#leaf-label")).to_have_text(label)


def search(page, query):
    page.keyboard.press("/")
    page.keyboard.type(query)


def test_the_keyboard_searches_decides_skips_and_undoes(page, matching):
    search(page, "brasseuse")
    page.keyboard.press("Enter")
    on(page, "Zythologue adjoint")
    expect(page.locator("#suggestions li").first).to_contain_text("Earlier case: Zythologue → Brasseur")
    page.clock.run_for(PAST_DOUBLE_PRESS_MS)
    # The top row's first key, as AZERTY sends it, pressed twice.
    press = "document.body.dispatchEvent(new KeyboardEvent('keydown', {key: '&', code: 'Digit1', bubbles: true}))"
    page.evaluate(f"{press}; {press}")
    on(page, "Pose de carrelage et de parquet")
    page.keyboard.press("s")
    on(page, "???")
    expect(page.locator("#unrecognised")).to_be_visible()
    page.clock.run_for(PAST_DOUBLE_PRESS_MS)
    page.keyboard.press("n")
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
    for key in ("/", "ArrowDown", "Enter"):
        page.keyboard.press(key)
    on(page, "Zythologue")
    assert matching.decisions.answers() == {0: [1]}


def test_the_mouse_filters_the_automatic_matches_and_corrects_one(page, matching):
    page.locator("#filter").select_option("auto")
    on(page, "Comptabilité générale")
    expect(page.locator("#source")).not_to_contain_text("Zythologue")
    page.locator("#target").get_by_text("Bâtiment").click()
    with page.expect_response("**/decide/"):
        page.locator("#target").get_by_text("Pose de parquet").click()
    assert matching.decisions.answers() == {0: [5]}


def test_a_failed_save_is_said_kept_and_sent_later(page, matching):
    page.route("**/decide/", lambda route: route.abort())
    page.keyboard.press("n")
    expect(page.get_by_text("Saving failed.")).to_be_visible()
    page.clock.run_for(PAST_PATIENCE_MS)
    on(page, "Zythologue adjoint")
    expect(page.locator("#source li", has_text="S2")).to_contain_text("No equivalent")
    page.unroute("**/decide/")
    page.get_by_role("button", name="Try now").click()
    expect(page.locator("#outbox")).to_be_hidden()
    assert matching.decisions.answers() == {1: []}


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
        page = page_as("admin", **options)
        page.goto(screen)
        expect(page.locator("#suggestions li:visible")).to_have_count(5)
        expect(page.locator("#suggestions li").nth(4)).to_be_in_viewport(ratio=0.95)
        assert page.evaluate("document.documentElement.scrollHeight <= innerHeight")
        assert serious_findings(page) == []
    for path in ("/matching/", "/matching/taxonomies/", "/matching/threshold/"):
        page.goto(path)
        assert serious_findings(page) == []
