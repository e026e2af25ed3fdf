"""What the browser tests of the queue and the bulk view share."""

from playwright.sync_api import expect

from offers.models import Decision


def shows(page, title):
    expect(page.locator("#offer-title")).to_contain_text(title)


def says(page, result):
    expect(page.locator("#last strong")).to_have_text(result)


def standing():
    return list(Decision.objects.standing().order_by("pk").values_list("codes", flat=True))
