import re

import pytest

from offers.models import Offer
from tests.factories import JOBS


def test_a_pasted_offer_gets_suggestions_and_reasons_and_is_not_stored(edition, client_as):
    page = client_as("recruiter").post("/try/", JOBS["D1102"]._asdict()).text
    assert re.findall(r'class="code">(\w+)<', page)[0] == "D1102"
    assert "<mark>Boulanger</mark>" in page
    assert "Would be" in page
    assert not Offer.objects.exists()


def test_annotators_are_not_told_the_threshold(edition, client_as):
    page = client_as("annotator").post("/try/", {"title": "Boulanger"}).text
    assert "Would be" not in page
    assert "threshold" not in page


@pytest.mark.parametrize(
    ("title", "said"),
    [(" ", "Enter a title"), ("zzzqqq", "Nothing in this text"), ("x" * 2001, "at most 2000")],
    ids=len,
)
def test_without_suggestions_the_page_says_why(edition, client_as, title, said):
    assert said in client_as("recruiter").post("/try/", {"title": title}).text
