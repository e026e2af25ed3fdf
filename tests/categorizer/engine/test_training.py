import random
from dataclasses import replace

import numpy as np
import pytest

from categorizer.engine import RANKERS, Example, Trainer, train
from categorizer.engine.defaults import regenerate
from categorizer.engine.weights import default_weights, read_weights
from offers.records import OfferText
from ontology.starter import read_starter
from ranking.objectives import OBJECTIVES
from tests.categorizer.engine.examples import accuracy, invented, samples
from tests.factories import JOBS, VAGUE, small_edition

TEXTS = list(JOBS.values())


def codes(model, texts=TEXTS):
    return [prediction.code for prediction in model.predict(texts)]


@pytest.fixture(scope="module")
def default():
    return train(read_starter(), []).model


def test_with_no_validation_the_default_model_files_the_sample_offers(default):
    examples = samples()
    assert accuracy(default.predict([example.text for example in examples]), examples) > 0.8
    np.testing.assert_array_equal(default.field_weights, default_weights().field_weights)


@pytest.mark.parametrize(
    ("title", "code"),
    [("Boulnager", "D1102"), ("IDE de nuit", "J1506"), ("CHAUFFEUR SPL - Lyon", "N4101"), ("carossier", "I1606")],
)
def test_titles_are_read_as_employers_write_them(default, title, code):
    assert codes(default, [OfferText(title)]) == [code]


def test_categories_off_the_shortlist_score_below_it(default):
    [scores], [prediction] = default.scores([VAGUE]), default.predict([VAGUE], top=20)
    assert [default.codes[at] for at in np.argsort(-scores)[:20]] == [each.code for each in prediction.suggestions]


@pytest.mark.parametrize("few", [invented(10), invented(240)[::8]], ids=["ten", "one category"])
def test_a_poor_base_is_no_worse_than_the_defaults(default, few):
    examples = samples()
    texts = [example.text for example in examples]
    before, after = default.predict(texts), train(read_starter(), few).model.predict(texts)
    assert accuracy(after, examples) >= accuracy(before, examples) - 0.01
    assert np.mean([abs(old.correctness - new.correctness) for old, new in zip(before, after, strict=True)]) < 0.05


def test_a_base_of_one_trade_does_not_draw_other_offers_to_it(default):
    texts = [example.text for example in samples()]
    one_trade = [Example(key, text, ("D1401",), key) for key, text in enumerate(texts[:60])]
    before, after = (codes(model, texts[60:]) for model in (default, train(read_starter(), one_trade).model))
    assert after.count("D1401") <= before.count("D1401") + 2


def test_validations_teach_a_title_that_the_ontology_lacks():
    taught = [Example(100 + n, OfferText(f"Zorglubiste {n}"), ("F1703",), 100 + n) for n in range(6)]
    assert codes(train(small_edition(), invented(24)).model, [OfferText("Zorglubiste")]) == [None]
    assert codes(train(small_edition(), invented(24) + taught).model, [OfferText("Zorglubiste")]) == ["F1703"]


@pytest.mark.parametrize("ranker", RANKERS)
def test_out_of_fold_predictions_never_see_their_own_answer_nor_a_reposts(ranker):
    def last_two(answer):
        reposts = [Example(key, VAGUE._replace(title=f"Aide {key}x"), (answer,), 99) for key in (98, 99)]
        return train(small_edition(), invented(30) + reposts, ranker=ranker).out_of_fold[-2:]

    for one, other in zip(last_two("D1102"), last_two("F1703"), strict=True):
        # An answer is evidence in the other folds' features, so it can move its own fold's weights by a hair.
        assert {each.code: each.score for each in one.suggestions} == pytest.approx(
            {each.code: each.score for each in other.suggestions}, abs=0.01
        )
        assert one.correctness == pytest.approx(other.correctness, abs=0.02)


def test_shuffled_answers_look_no_better_than_chance():
    draw = random.Random(0)
    shuffled = [example._replace(codes=(draw.choice(list(JOBS)),)) for example in invented(200)]
    training = train(small_edition(), shuffled)
    assert accuracy(training.out_of_fold, shuffled) == training.observations.right.mean() < 0.22
    assert np.mean([each.correctness > training.model.cautious_threshold for each in training.out_of_fold]) < 0.05


@pytest.mark.parametrize("ranker", RANKERS)
def test_a_validation_may_be_empty_or_have_no_or_several_or_unknown_codes(ranker):
    answers = [(), ("D1104", "D1102", "G1602"), ("Z9999",)]
    examples = [Example(key, JOBS["D1102"], answer, key) for key, answer in enumerate(answers)]
    training = train(small_edition(), [*examples, Example(9, OfferText(), ("D1102",), 9)], ranker=ranker)
    assert training.observations.right.tolist() == [False, True, False, False]
    assert codes(training.model) == list(JOBS)


@pytest.mark.parametrize("ranker", RANKERS)
def test_every_objective_trains_either_ranker(ranker):
    trainer = Trainer(small_edition(), invented(24), ranker=ranker)
    models = {name: trainer.train(name).model for name in OBJECTIVES}
    assert {name: (model.ranker, model.objective, codes(model)) for name, model in models.items()} == {
        name: (ranker, name, list(JOBS)) for name in OBJECTIVES
    }
    assert not np.array_equal(models["listwise"].scores(TEXTS), models["pointwise"].scores(TEXTS))


def test_training_is_repeatable_and_reports_its_progress():
    shares = []
    model = train(small_edition(), invented(20), progress=shares.append).model
    assert model.to_bytes() == train(small_edition(), invented(20)).model.to_bytes()
    assert shares == sorted(shares)
    assert shares[-1] == 1


def test_an_edition_may_have_one_category_that_the_starter_lacks():
    edition = small_edition(["D1102"])
    edition = replace(edition, categories=(replace(edition.categories[0], code="Z9999"),))
    assert codes(train(edition, [Example(1, JOBS["D1102"], ("Z9999",), 1)]).model, TEXTS[:1]) == ["Z9999"]


@pytest.mark.parametrize("options", [{"ranker": "best"}, {"objective": "best"}])
def test_an_unknown_name_is_refused_with_the_choices(options):
    with pytest.raises(ValueError, match="choose among"):
        train(small_edition(), [], **options)


def test_regenerated_weights_rank(tmp_path):
    regenerate([(small_edition(), invented(160))], tmp_path / "weights.zip")
    weights = read_weights(tmp_path / "weights.zip")
    assert weights.shortlister.names == default_weights().shortlister.names
    assert codes(Trainer(small_edition(), [], weights=weights).train().model) == list(JOBS)
