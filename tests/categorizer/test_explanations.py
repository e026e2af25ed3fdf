import pytest
from hypothesis import given
from hypothesis import strategies as st

from categorizer.explanations import ExplainedSuggestion, explain, highlight
from categorizer.training import train_version
from offers.deletion import delete_offers
from offers.models import Offer
from offers.records import OfferText
from tests.factories import JOBS, make_offer, record_decision

BAKER = JOBS["D1102"]
BREAD = ExplainedSuggestion("D1102", "", "", "", "", ("Boulangère", "pains"), ())


def similar(**options):
    return [offer.id for offer in explain(BAKER, ["D1102"], **options)[0].similar_offers]


@pytest.fixture
def validated(edition, person):
    for code, text in JOBS.items():
        record_decision(make_offer(text).pk, [code], user=person("annotator"))
    # The model keeps only the words that two offers use.
    record_decision(make_offer(BAKER._replace(title="Boulanger pâtissier")).pk, ["D1104"], user=person("annotator"))
    train_version(ranker="full")
    return Offer.objects.get(code="D1102")


def test_an_english_title_is_explained_by_the_lexicon_and_keeps_a_french_job_title(edition):
    [baker] = explain(OfferText("Baker"), ["D1102"])
    assert (baker.closest_title, baker.job_title) == ("Baker", "Boulanger")


def test_a_suggestion_is_explained_and_a_code_of_another_edition_left_out(edition):
    [baker] = explain(BAKER, ["Z9999", "D1102"])
    assert (baker.label, baker.job_title) == ("Boulangerie - viennoiserie", "Boulanger")
    assert baker.domain
    assert baker.definition
    assert {"Boulanger", "pain"} <= set(baker.words)


def test_a_similar_offer_vanishes_once_deleted(validated):
    assert similar() == [validated.pk]
    delete_offers([validated.pk])
    assert similar() == []


def test_a_similar_offer_vanishes_once_corrected(validated, person):
    assert similar() == [validated.pk]
    record_decision(validated.pk, ["D1104"], user=person("admin"))
    assert similar() == []


def test_an_offer_is_not_shown_its_own_validation(validated):
    assert (similar(), similar(group=validated.group)) == ([validated.pk], [])


def test_words_are_marked_in_any_gender_and_number():
    passages = highlight(OfferText("🥖 BOULANGER du pain"), [BREAD])["title"]
    assert [passage.text for passage in passages if passage.codes == ("D1102",)] == ["BOULANGER", "pain"]


@given(st.lists(st.one_of(st.text(max_size=5), st.sampled_from(["pain", " ", "boulanger½pain"]))).map("".join))
def test_passages_join_back_into_the_text(content):
    assert "".join(passage.text for passage in highlight(OfferText(content), [BREAD])["title"]) == content
