import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from matching.engine.leaves import NO_EQUIVALENT, Leaf, Mapping
from matching.engine.matcher import Matcher, propose
from matching.engine.model import default_model
from matching.engine.wording import language_of, notions, stems
from matching.files.items import leaves_of
from tests.matching import samples

SOURCE, TARGET = leaves_of(samples.SOURCE), leaves_of(samples.TARGET)
ZYTHOLOGUE, BRASSEUR = 1, 6
EARLIER = [Mapping.of("earlier", [Leaf("Zythologue")], [Leaf("Brasseur")], [(0, 0)])]


def scores(source=SOURCE, target=TARGET, earlier=(), decisions=None, scoring="blend"):
    matcher = Matcher(source, target, default_model().blend, scoring)
    return matcher.second_pass(matcher.first_pass(earlier, explain=True), decisions or {})


def flat(text):
    return [Leaf(label) for label in text.split(", ")]


@pytest.mark.parametrize(
    ("source", "target"),
    [
        ("Boulangère, Électriciens, Chauffeuse de taxi", "Boulanger, ELECTRICIEN, Chauffeurs de taxis"),
        ("Baker, Truck driving, Nursing", "Bakers and pastry cooks, Heavy truck drivers, Nurses"),
        ("Human resources, Purchasing, Legal, IT", "RH, Achats, Juridique, Informatique"),
        ("Bac+2, Bac+3, Bac+5", "Niveau bac +2, Niveau bac +3, Niveau bac +5"),
        ("Permis B, Permis C, Permis D", "Permis de conduire B, Permis de conduire C, Permis de conduire D"),
        ("C++, C#, Java", "Langage C++, Langage C#, Langage Java"),
        ("Autres, Vente, Santé", "Autre, Ventes, Santé et soins"),
        ("Taxi drivers, Bus drivers, Cooks", "Taxi and limousine drivers, Drivers (except taxi), Cooks"),
        ("Μάγειρας, Οδηγός, Γιατρός", "Μάγειρας, Οδηγός, Γιατρός"),
    ],
)
def test_labels_alone_match_flat_lists(source, target):
    source, target = flat(source), flat(target)
    assert scores(source, target[::-1]).argmax(axis=1).tolist() == list(range(len(source)))[::-1]


def test_the_parent_tells_namesakes_apart():
    target = [Leaf("Maintenance", "Industrie"), Leaf("Maintenance", "Informatique"), Leaf("Vente", "Commerce")]
    assert scores([Leaf("Maintenance", "Services informatiques")], target).argmax() == 1


def test_a_label_with_nothing_in_common_gets_no_suggestion():
    assert propose(default_model(), "blend", scores())[-1] == (0, [])


def test_the_only_target_is_not_trusted_for_being_the_only_one():
    only = [Leaf("Comptabilité")]
    related, unrelated = propose(default_model(), "blend", scores(flat("Comptabilité, Compostage"), only))
    assert related.correctness > 0.9 > 0.6 > unrelated.correctness


@pytest.mark.parametrize("scoring", ["blend", "paper"])
def test_an_earlier_case_finds_what_labels_cannot(scoring):
    assert scores(scoring=scoring)[ZYTHOLOGUE].argmax() != BRASSEUR
    assert scores(earlier=EARLIER, scoring=scoring)[ZYTHOLOGUE].argmax() == BRASSEUR


@pytest.mark.parametrize("scoring", ["blend", "paper"])
def test_a_decision_lifts_its_target_for_a_sibling(scoring):
    assert scores(decisions={ZYTHOLOGUE: BRASSEUR}, scoring=scoring)[2].argmax() == BRASSEUR


def test_a_leafs_own_decision_does_not_change_its_blended_scores():
    np.testing.assert_allclose(scores(decisions={3: 0})[3], scores()[3], atol=1e-4)


leaves = st.lists(st.builds(Leaf, st.text(min_size=1, max_size=12), st.text(max_size=6)), min_size=1, max_size=4)


@settings(max_examples=20)
@given(leaves, leaves, st.sampled_from([{}, {0: 0}, {0: NO_EQUIVALENT}]), st.sampled_from(["blend", "paper"]))
def test_any_labels_give_probabilities(source, target, decisions, scoring):
    for correctness, suggestions in propose(
        default_model(), scoring, scores(source, target, EARLIER, decisions, scoring)
    ):
        values = [score for _, score in suggestions]
        assert 0 <= correctness <= 1
        assert values == sorted(values, reverse=True)
        assert all(0 <= value <= 1 for value in values)


def test_a_taxonomys_language_shows_even_without_stop_words():
    assert language_of(flat("Accounting, Banking, Law")) == "english"
    assert language_of(flat("Comptabilité, Banque, Juridique")) == "french"


def test_what_a_label_excludes_is_left_out():
    assert stems("Culture (sauf riz) de blé", "french") == stems("Culture de blé", "french")
    assert notions("Drivers, except truck") == notions("Conductrice")
