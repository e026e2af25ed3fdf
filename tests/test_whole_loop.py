"""From a spreadsheet to a new model, and every page on the way, in a browser."""

import pytest
from playwright.sync_api import expect

from categorizer.threshold import change_policy
from categorizer.versions import active_version
from dashboard.demo import create_logins, load_samples
from offers.models import Offer
from tests.accessibility import serious_findings
from tests.browsing import at_rest, press
from tests.factories import JOBS, PASSWORD, VAGUE

PAGES = (
    *(f"/dashboard/{tab}" for tab in ("", "quality/", "activity/", "models/", "control/", "editions/")),
    *("/imports/", "/offers/", "/try/", "/rome/", "/rome/D1102/", "/people/", "/account/"),
    *("/matching/", "/matching/taxonomies/", "/matching/threshold/"),
)


def test_offers_go_from_upload_through_review_to_the_dashboard(transactional_db, edition, page_as, person, tmp_path):
    change_policy(mode="manual", manual_threshold=0.8, uncertified_audit_share=0.0)
    rows = "".join(f"{text.title};{text.description}\n" for text in (JOBS["D1102"], JOBS["F1703"], VAGUE))
    (tmp_path / "offres.csv").write_text(f"Intitulé;Descriptif\n{rows}", encoding="cp1252")
    recruiter = page_as()
    recruiter.goto("/")
    recruiter.fill("[name=username]", person("recruiter").username)
    recruiter.fill("[name=password]", PASSWORD)
    recruiter.keyboard.press("Enter")
    recruiter.set_input_files("#id_file", tmp_path / "offres.csv")
    recruiter.get_by_role("button", name="Upload").click()
    recruiter.get_by_role("button", name="Import", exact=True).click()
    expect(recruiter.locator("tr:has(#status-auto)")).to_contain_text("2")
    expect(recruiter.locator("tr:has(#status-review)")).to_contain_text("1")

    annotator = at_rest(page_as("annotator"), "/")
    expect(annotator.locator("#offer-title")).to_have_text(VAGUE.title)
    chosen = annotator.locator(".suggestions .code").nth(1).text_content()
    press(annotator, "2")
    expect(annotator.locator("#last strong")).to_have_text("Saved")
    assert Offer.objects.get(status="validated").code == chosen

    admin = page_as("admin")
    admin.goto("/")
    expect(admin.locator(".stats.card")).to_contain_text("67%")
    admin.get_by_role("button", name="Train").click()
    expect(admin.locator("#training")).to_contain_text("on 1 validation.")
    assert active_version().validations == 1


@pytest.fixture
def demo(transactional_db):
    create_logins()
    load_samples()


def test_the_demo_has_work_waiting_a_slider_that_previews_and_accessible_pages(demo, page_as):
    assert min(Offer.objects.filter(status=status).count() for status in ("auto", "review", "validated")) >= 20
    page = page_as("admin")
    page.goto("/dashboard/")
    page.locator("[data-slider]").fill("0")
    expect(page.locator("[data-figure=coverage]")).to_have_text("100%")
    expect(page.locator("[data-waiting]")).to_contain_text("waiting offers would be assigned at once")

    dark = page_as("admin", locale="fr-FR", color_scheme="dark")
    for path in PAGES:
        for shown in (page, dark):
            assert shown.goto(path).ok
            assert (path, serious_findings(shown)) == (path, [])
            assert shown.evaluate("document.documentElement.scrollWidth") <= 1366
