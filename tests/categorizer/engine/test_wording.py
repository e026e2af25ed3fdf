"""The default model on offers as job boards word them. Every text here is model-written."""

from dataclasses import replace

import pytest

from categorizer.engine import Model, train
from categorizer.engine.weights import count_recalled
from offers.records import OfferText
from ontology.starter import read_starter
from tests.factories import JOBS

BAKING = "Vous pétrissez la pâte, façonnez les baguettes et surveillez la cuisson des pains au fournil dès 4 h."


@pytest.fixture(scope="module")
def default():
    return Model.from_bytes(train(read_starter(), []).model.to_bytes())


def answer(model, title, description=""):
    return model.predict([OfferText(title, description)])[0]


def is_assigned(model, title, description=""):
    return answer(model, title, description).correctness > model.day_one_threshold(0.9)


@pytest.mark.parametrize(
    ("title", "code"),
    [
        ("Vendeur en Magasin de Sport", "D1211"),
        ("Payroll Specialist", "M1203 M1501"),
        ("Femme - Homme de Ménage", "K1304 K2204"),
        ("Chargé du dialogue social", "M1502 M1503"),
        ("I.D.E. en EHPAD", "J1506"),
        ("AS de nuit", "J1501"),
        ("Chauffeur VL", "N4105"),
        ("Manip radio", "J1306"),
        ("Aidesoignante", "J1501"),
        ("Cou\u00advreur", "F1610"),
        ("Coiffeureuse", "D1202"),
        ("Aux. de puériculture", "J1304"),
        ("CDDCuisinier", "G1602"),
        ("Garage familial recrute un comptable", "M1203"),
        ("Plombeir", "F1603"),
        ("Mâcon - Serveur", "G1803"),
        ("Recruteur d'infirmiers", "M1502"),
        ("Senior Backend Engineer (Remote)", "M1805"),
    ],
)
def test_titles_are_read_as_people_type_them(default, title, code):
    assert answer(default, title).code in code.split()


@pytest.mark.parametrize("title", ["Candidature spontanée", "Stage - Paris", "Job dating", "Open application"])
def test_what_names_no_job_is_not_assigned(default, title):
    assert not is_assigned(default, title)


@pytest.mark.parametrize(
    ("title", "description"),
    [
        ("Data Scientist", "Wir suchen ab sofort eine engagierte Person, die unsere Daten auswertet und Modelle baut."),
        ("Comptable", "Buscamos una persona responsable para llevar la contabilidad y las nóminas de la empresa."),
        ("Электрик", ""),
    ],
)
def test_a_third_language_is_never_assigned(default, title, description):
    assert answer(default, title, description).correctness == 0


def test_french_and_english_are_assigned(default):
    assert is_assigned(default, "Boulanger", BAKING)
    assert is_assigned(default, "Baker", "You will mix and knead dough, shape the loaves and bake bread every morning.")


def test_confidence_drops_when_title_and_text_disagree(default):
    assert answer(default, "Couvreur", BAKING).correctness < answer(default, "Couvreur").correctness - 0.1


def test_the_day_one_threshold_follows_the_target(default):
    thresholds = [default.day_one_threshold(target) for target in (0.8, 0.9, 0.95, 0.99)]
    assert thresholds == sorted(set(thresholds))
    assert thresholds[1] == default.cautious_threshold


def test_an_explanation_shows_the_lexicons_title_and_words(default):
    text = OfferText("Forklift Operator", "You will load and unload pallets with a forklift in our warehouse.")
    [explanation] = default.explain(text, ["N1101"])
    assert "Forklift" in explanation.job_title.label
    assert "pallets" in explanation.words
    assert not {"and", "with"} & set(explanation.words)


def test_a_folded_category_names_its_own_job(default):
    assert default.jobs([OfferText("Couvreur H/F"), OfferText("Data scientist")], [["F1610"], ["M1403", "Z9"]]) == [
        ("F1619",),
        ("M1405", ""),
    ]


def test_a_code_that_the_weights_never_saw_is_found_by_its_titles():
    starter = read_starter()
    renamed = [replace(each, code="D1199") if each.code == "D1102" else each for each in starter.categories]
    model = train(replace(starter, categories=tuple(renamed)), []).model
    assert answer(model, *JOBS["D1102"][:2]).code == "D1199"


def test_new_offers_are_not_taken_for_those_that_the_weights_recall(default):
    assert count_recalled(list(JOBS.values())) == default.has_seen(list(JOBS.values())).sum() == 0
