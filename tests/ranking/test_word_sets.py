from math import sqrt

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from categorizer.engine.titles import TitleIndex
from ranking.spelling import Speller

titles = st.lists(st.sampled_from("abcdefgh"), unique=True, max_size=6)


@settings(max_examples=60, derandomize=True)
@given(st.lists(titles, min_size=1, max_size=8), st.lists(titles, max_size=4))
def test_lookups_find_what_comparing_every_pair_finds(known, asked):
    asked = [[word for word in title if any(word in each for each in known)] for title in asked]
    index = TitleIndex.of(known, np.arange(len(known)), len(known))

    def mass(words):
        return sum(index.idf[index.vocabulary.columns[word]] for word in words)

    def cosine(title, other):
        missing = set(other) - set(title)
        if not other or (missing and (len(missing) > 1 or len(other) < 3 or other[0] in missing)):
            return 0
        return mass(set(other) & set(title)) / sqrt(mass(title) * mass(other))

    expected = [cosine(title, other) for title in asked for other in known]
    assert index.matches(asked).best.ravel().tolist() == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize(
    ("typed", "meant"),
    [("plombeir", "plombier"), ("aidsoignant", "aid soignant"), ("plomier", "plombier"), ("plumier", "plumier")],
)
def test_slips_are_mended_and_real_words_left(typed, meant):
    assert Speller({"plombier": 9, "aid": 9, "soignant": 9}, {"plumier"}).mend([typed]) == meant.split()
