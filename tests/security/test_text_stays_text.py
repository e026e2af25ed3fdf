import pytest
from django.urls import reverse

from offers.models import Offer
from offers.records import OfferText
from tests.factories import finish_runs, make_offer, record_decision

TEXTS = [
    "Boulanger <marquee onstart=alert(1)>",
    'Boulanger " autofocus onfocus="alert(1)',
    "Boulanger'); DROP TABLE offers_offer; --",
    "Boulanger {{ 7|add:7 }} %s %(name)s \\",
]


@pytest.mark.parametrize("text", TEXTS)
def test_text_goes_through_the_api_unchanged_but_for_nul(edition, client_as, text):
    client = client_as("recruiter")
    body = {"title": f"{text}\0", "description": f"\0{text}", "external_id": text}
    number = client.post(reverse("api:offers"), body, content_type="application/json").json()["id"]
    finish_runs()
    offer = client.get(reverse("api:offer", args=[number])).json()
    assert (offer["title"], offer["description"], offer["external_id"], offer["code"]) == (text, text, text, "D1102")
    assert [found["id"] for found in client.get(reverse("api:offers"), {"q": text}).json()["results"]] == [number]
    assert Offer.objects.count() == 1


def test_no_page_turns_stored_or_typed_text_into_markup(edition, client_as, person):
    text = f"{TEXTS[0]} {TEXTS[1]}"
    offer = make_offer(OfferText(text, text, text, text), source=TEXTS[0], external_id=text)
    record_decision(offer.pk, ["D1102"], user=person("admin"))
    client = client_as("admin")
    pages = [
        client.get(reverse("offers:list"), {"q": text}),
        client.get(reverse("offers:detail", args=[offer.pk])),
        client.get(reverse("review:history")),
        client.get(reverse("ontology:browse"), {"q": f"{text}\0"}),
        client.post(reverse("categorizer:try"), {"title": f"{text}\0", "description": text}),
        client.post(reverse("account"), {"name": text}),
    ]
    for page in pages:
        assert "&lt;marquee" in page.text
        assert "<marquee" not in page.text
        assert 'onfocus="' not in page.text
