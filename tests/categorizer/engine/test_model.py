import io
import json
import zipfile
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from categorizer.engine import Example, Model, Prediction, UnreadableModel, train
from categorizer.engine.reading import BATCH
from offers.records import OfferText
from tests.categorizer.engine.examples import invented
from tests.factories import JOBS, VAGUE, small_edition

TEXTS = [*JOBS.values(), VAGUE]


def test_plain_offers_get_their_category_and_more_confidence_than_a_vague_one(model):
    *plain, vague = model.predict(TEXTS)
    assert [prediction.code for prediction in plain] == list(JOBS)
    assert vague.correctness < min(prediction.correctness for prediction in plain)


@pytest.mark.parametrize("text", ["", " \n", "xqzt wrrpk 4521", "!!! ???", "(H/F) CDI", "厨师", "<p></p>"])
def test_an_unrecognisable_offer_gets_no_category(model, text):
    assert model.predict([OfferText(text), OfferText("", text)]) == [Prediction(None, 0, ())] * 2


def test_a_title_or_a_description_is_enough(model):
    title, description, *_ = JOBS["M1203"]
    assert [each.code for each in model.predict([OfferText(title), OfferText("", description)])] == ["M1203"] * 2


def test_an_answer_does_not_depend_on_the_rest_of_the_batch(model):
    together = model.predict(TEXTS * (BATCH // len(TEXTS) + 2))[-len(TEXTS) :]
    for text, expected in zip(TEXTS, together, strict=True):
        [alone] = model.predict([text])
        assert (alone.code, alone.correctness) == (expected.code, pytest.approx(expected.correctness, abs=1e-4))


def test_no_offers_give_no_answers(model):
    assert (model.predict([]), model.scores([]).shape, len(model.observe([]))) == ([], (0, 8), 0)


def test_the_end_of_a_huge_field_is_not_read(model):
    long = OfferText("Boulanger", "du pain " * 5000)
    assert model.predict([long._replace(description=long.description + "comptable " * 10**6)]) == model.predict([long])


@settings(max_examples=25)
@given(st.builds(OfferText, st.text() | st.sampled_from(TEXTS).map(min), st.text() | st.just(VAGUE.description)))
def test_any_text_gets_ordered_suggestions_and_probabilities(model, text):
    [prediction] = model.predict([text])
    scores, figures = [each.score for each in prediction.suggestions], model.probabilities(prediction)
    assert scores == sorted(scores, reverse=True)
    assert figures == sorted(figures, reverse=True)
    assert len(figures) == len(scores) in (0, 5)
    assert figures[:1] == [prediction.correctness][: len(scores)]
    assert 0 <= sum(figures) <= 1


def test_scores_and_observations_agree_with_predictions(model):
    predictions = model.predict(TEXTS)
    assert [model.codes[best] for best in model.scores(TEXTS).argmax(axis=1)] == [each.code for each in predictions]
    observed = model.observe(TEXTS, [*((code,) for code in JOBS), ()])
    assert observed.right.tolist() == [True] * 8 + [False]
    np.testing.assert_allclose(model.estimator.predict(observed), [each.correctness for each in predictions])


def test_an_explanation_gives_the_job_title_the_words_as_spelled_and_validated_offers(model):
    text = OfferText("BOULANGERE (H/F)", "<p>Vous <b>pétrissez</b> le Pain au fournil, à Brest.</p>")
    baker, driver, unknown = model.explain(text, ["D1102", "N4101", "Z9999"])
    assert baker.job_title.label == "Boulanger"
    assert {"BOULANGERE", "Pain"} <= set(baker.words) <= {"BOULANGERE", "pétrissez", "Pain", "fournil"}
    keys, similarities = zip(*baker.neighbours, strict=True)
    assert {invented(40)[key].codes for key in keys} == {("D1102",)}
    assert list(similarities) == sorted(similarities, reverse=True)
    assert driver[1:] == unknown[1:] == (None, (), ())


def test_a_stored_model_answers_the_same_from_many_threads(model):
    loaded = Model.from_bytes(memoryview(model.to_bytes()))
    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(loaded.predict, [TEXTS] * 4)) == [model.predict(TEXTS)] * 4
    assert loaded.explain(VAGUE, model.codes) == model.explain(VAGUE, model.codes)
    assert loaded.to_bytes() == model.to_bytes()


def test_a_stored_model_holds_plain_arrays_and_no_offer_text():
    text = OfferText("Boulanger chez Zorglub", "Écrivez à Wilhelmina pour pétrir le pain de campagne.")
    raw = train(small_edition(), [*invented(16), Example(99, text, ("D1102",), 99)]).model.to_bytes()
    with zipfile.ZipFile(io.BytesIO(raw)) as archive:
        manifest, *arrays = map(archive.read, archive.namelist())
    assert all(np.load(io.BytesIO(array), allow_pickle=False).dtype.kind in "fiu" for array in arrays)
    assert b"wilhelmin" not in manifest.lower()
    assert b"Zorglub" not in manifest


def test_a_damaged_or_future_model_is_refused_clearly(model):
    with pytest.raises(UnreadableModel, match="damaged"):
        Model.from_bytes(model.to_bytes()[:5000])
    with zipfile.ZipFile(future := io.BytesIO(), "w") as archive:
        archive.writestr("manifest.json", json.dumps({"format": 99}))
    with pytest.raises(UnreadableModel, match="format 99"):
        Model.from_bytes(future.getvalue())
