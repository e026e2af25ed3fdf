import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import csr_array
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics.pairwise import cosine_similarity

from matching.engine import cases, products, wording
from matching.engine.cases import CaseBase
from matching.engine.leaves import Leaf, Mapping

WORDS = ["vente", "gestion", "chimie", "travaux", "banque", "tourisme", "cuir"]
labels = st.lists(st.sampled_from(WORDS), min_size=1, max_size=3).map(" ".join)
taxonomies = st.lists(st.builds(Leaf, labels, st.just("") | labels), min_size=1, max_size=5)


@st.composite
def mappings(draw):
    source, target = draw(taxonomies), draw(taxonomies)
    pair = st.tuples(st.integers(0, len(source) - 1), st.integers(0, len(target) - 1))
    return Mapping.of("earlier", source, target, draw(st.lists(pair, max_size=6)))


def plain_formula(source, target, earlier):
    everything = [*source, *target, *(leaf for each in earlier for leaf in (*each.source, *each.target))]
    texts = sorted({text for leaf in everything for text in (leaf.label, leaf.family)})
    vectorizer = TfidfVectorizer(analyzer=lambda text: wording.stems(text, "french"), sublinear_tf=True)
    vector = dict(zip(texts, vectorizer.fit_transform(texts).toarray(), strict=True))

    def f(one, other):
        return (vector[one.label] @ vector[other.label] + vector[one.family] @ vector[other.family]) / 2

    def g(one, other):
        return cosine_similarity([sum(vector[leaf.label] for leaf in leaves) for leaves in (one, other)])[0, 1]

    known = [(each.source[q], each.target[o], g(target, each.target)) for each in earlier for q, o in each.pairs]
    return [[max((f(q, q2) * f(o, o2) * like for q2, o2, like in known), default=0) for o in target] for q in source]


def test_the_fast_form_equals_the_papers_plain_formula(monkeypatch):
    monkeypatch.setattr(cases, "_CASES_AT_ONCE", 3)  # so that blocks and pruning come into play

    @given(taxonomies, taxonomies, st.lists(mappings(), max_size=4))
    def check(source, target, earlier):
        fast = CaseBase(source, target, earlier).paper_scores()
        np.testing.assert_allclose(fast, plain_formula(source, target, earlier), atol=1e-5)

    check()


@given(st.integers(0, 1000), st.floats(0.05, 1), st.floats(0, 0.6))
def test_pruning_never_loses_a_maximum(seed, density, already):
    random = np.random.default_rng(seed)
    left, right = (random.random(shape) * (random.random(shape) < density) for shape in ((6, 30), (30, 7)))
    best = already * (1 + random.random((6, 7))) / 2
    expected = np.maximum(best, (left[:, :, None] * right).max(axis=1))
    products.raise_to_max_product(best, csr_array(left), csr_array(right))
    np.testing.assert_allclose(best, expected)


def test_nearest_keeps_the_highest_cosines_above_the_floor(monkeypatch):
    monkeypatch.setattr(products, "_CELLS_AT_ONCE", 4)
    rows = csr_array([[0.9, 0.2, 0.5, 0.4], [0.05, 0, 0.3, 0]])
    kept = products.nearest(rows, csr_array(np.eye(4)), count=2, floor=0.1)
    assert kept.toarray().tolist() == [[0.9, 0, 0.5, 0], [0, 0, 0.3, 0]]


def test_a_case_explains_a_match_in_either_direction():
    earlier = [Mapping.of("earlier", [Leaf("Zythologue")], [Leaf("Brasseur")], [(0, 0)])]
    for source, target in (("Zythologue", "Brasseur"), ("Brasseur", "Zythologue")):
        found = CaseBase([Leaf(source)], [Leaf("Maçon"), Leaf(target)], earlier).precedents(0, np.arange(2))
        assert {at: case[:3] for at, case in found.items()} == {1: ("Zythologue", "Brasseur", "earlier")}
