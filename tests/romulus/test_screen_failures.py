"""A part of a page that cannot be fetched gives way to a notice."""

import pytest
from django.contrib.sessions.models import Session
from playwright.sync_api import expect

from tests.browsing import at_rest, cut

pytestmark = pytest.mark.usefixtures("transactional_db", "edition")


@pytest.mark.parametrize(("path", "field"), [("/try/", "[name=title]"), ("/rome/", "[name=q]")])
def test_an_old_answer_never_stands_for_one_that_failed(page_as, path, field):
    page = at_rest(page_as("recruiter"), path)
    notice = page.locator(".failed-request")

    def ask(text):
        page.fill(field, text)
        page.keyboard.press("Enter")

    def answer(code):
        return page.locator("main .code:visible", has_text=code).first

    ask("boulanger")
    expect(page.locator("main :is(table, .try-suggestions)")).to_contain_text("D1102")
    mend = cut(page, f"**{path}*")
    ask("infirmier")
    expect(notice.get_by_text("The server did not answer.")).to_be_visible()
    expect(answer("D1102")).to_be_hidden()
    mend()
    notice.get_by_role("button").click()
    expect(answer("J1506")).to_be_visible()
    expect(notice).to_be_hidden()
    Session.objects.all().delete()
    ask("maçon")
    expect(notice.get_by_role("link", name="Sign in again")).to_be_visible()
    expect(answer("J1506")).to_be_hidden()


def test_the_sign_in_page_never_lands_in_the_threshold_preview(page_as):
    page = page_as("admin")
    page.goto("/dashboard/")
    Session.objects.all().delete()
    page.locator("[data-panel] input[type=number]:visible").first.fill("1")
    expect(page.locator("[data-panel]").get_by_role("link", name="Sign in again")).to_be_visible()
    expect(page.locator("[name=password]")).to_have_count(0)
