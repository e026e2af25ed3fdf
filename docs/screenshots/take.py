"""Takes the screenshots from a fresh demo: `python -m docs.screenshots.take`. Needs Chromium."""

import re
import shutil
import tempfile
from pathlib import Path

from playwright.sync_api import Browser, Page, expect, sync_playwright

from benchmarks.rig.installation import Installation
from benchmarks.rig.waiting import wait_for

FOLDER = Path(__file__).parent
LAPTOP = {"width": 1366, "height": 768}
DOWN_TO_THE_VERDICT = {"width": 1366, "height": 1090}
READING_MILLISECONDS = 700  # keys are ignored on an offer that has only just appeared


def sign_in(browser: Browser, address: str, summary: str, role: str) -> Page:
    page = browser.new_page(base_url=address, viewport=LAPTOP, locale="en-GB")
    page.goto("/login/")
    page.fill("[name=username]", role)
    page.fill("[name=password]", re.findall(rf"^  {role} +(\S+)$", summary, re.MULTILINE)[0])
    with page.expect_navigation():
        page.keyboard.press("Enter")
    return page


def shoot(page: Page, name: str, ready: str) -> None:
    page.wait_for_selector(ready)
    page.wait_for_load_state("networkidle")
    page.screenshot(path=FOLDER / f"{name}.png")


def skip_until(page: Page, part: str, pattern: str) -> None:
    """Audits are served at random, and not every offer shows the screen well."""
    while not re.search(pattern, page.inner_text(part), re.DOTALL):
        shown = page.inner_text(".offer-text")
        page.wait_for_timeout(READING_MILLISECONDS)
        page.keyboard.press("s")
        expect(page.locator(".offer-text")).not_to_have_text(shown, use_inner_text=True)
        expect(page.locator("body")).not_to_contain_text("Saving…", use_inner_text=True)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, Installation(Path(folder)) as site, sync_playwright() as playwright:
        demo = site.start("romulus", "demo", "--port", 0)
        address = f"http://127.0.0.1:{site.port_of(demo)}"
        wait_for(lambda: "Ctrl-C" in site.log(demo), "the logins")
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        admin, annotator = (sign_in(browser, address, site.log(demo), role) for role in ("admin", "annotator"))
        admin.set_viewport_size(DOWN_TO_THE_VERDICT)
        admin.reload()
        shoot(admin, "dashboard", "canvas")
        annotator.goto("/review/?order=most_repeated")
        skip_until(annotator, "[data-key=t]", r"[3-9] more")
        annotator.click("[data-key=t]")
        shoot(annotator, "rules", ".same-title")
        annotator.goto("/review/?order=oldest")
        skip_until(annotator, "[data-part=text]", r".{380}")
        shoot(annotator, "review", "#offer-title")
        annotator.goto("/matching/")
        annotator.get_by_role("link", name="Fonctions internes").click()
        shoot(annotator, "matching", "#suggestions li")


if __name__ == "__main__":
    main()
