import unicodedata
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from nltk.stem.snowball import SnowballStemmer

from ontology.lexicon import read_lexicon
from ranking.job_titles import title_words, verbatim
from ranking.terms import TermTable, character_grams, number_terms, term_spans, terms
from ranking.words import fold, neutral, words


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("vendeur", "Vendeuses"),
        ("animateur", "animatrice"),
        ("technicien", "technicienne"),
        ("chargé", "CHARGEE"),
        ("infirmier", "infirmière"),
        ("maçon", "maçonne"),
        ("chef", "cheffe"),
        ("hôte", "hôtesse"),
        ("administratif", "administrative"),
        ("commerciaux", "commerciale"),
        ("manœuvre", "manoeuvre"),
        ("électricien", unicodedata.normalize("NFD", "électricien")),
        ("vendeur", "𝗩𝗲𝗻𝗱𝗲𝘂𝗿"),
    ],
)
def test_spellings_of_one_word_meet(one, other):
    assert fold(one) == fold(other)
    assert terms(one) == terms(other) != []


@pytest.mark.parametrize(
    "title",
    [
        "Animateur sportif",
        "ANIMATEUR SPORTIF (H/F)",
        "Animateur(trice) sportif(ve) F/H",
        "Animateur·rice sportif·ve",
        "Animateur sportif / Animatrice sportive",
        "URGENT - Animatrice sportive en CDI - Lyon 69003",
        "<b>Animateur</b>&nbsp;sportif",
    ],
)
def test_a_title_keeps_only_the_words_that_name_the_job(title):
    assert title_words(title) == ["animateur", "sportif"]


def test_an_acronym_brings_its_meaning():
    assert set(title_words("Chauffeur poids lourd")) < set(title_words("Chauffeur PL"))


def test_the_verbatim_form_ignores_h_f_but_not_a_gendered_pair():
    assert verbatim("MAÇON (H/F)") == verbatim("Maçon") != verbatim("Maçon / Maçonne")


def test_markup_goes_but_a_comparison_stays():
    assert words("<p class='x'>charge < 20 kg &amp; poids > 5</p>") == ["charge", "20", "kg", "poids", "5"]


def test_english_has_its_own_stems_and_stop_words():
    assert terms("the teaching of nurses", "english") == terms("teach nurse", "english") == ["teach", "nurs"]


def test_spans_point_at_the_words_as_written():
    text = "L'Électricienne pose des câbles."
    assert [text[start:end] for start, end, _ in term_spans(text)] == ["Électricienne", "pose", "câbles"]
    assert [term for _, _, term in term_spans(text)] == terms(text)


def test_character_grams_mark_word_edges():
    assert character_grams("Été", sizes=(3,)) == [" et", "ete", "te "]


@given(st.text())
def test_any_text_gives_plain_words_that_split_the_same_again(text):
    found = words(text)
    assert all(word.isascii() and word.isalnum() and word == word.lower() for word in found)
    assert words(" ".join(found)) == found


def test_detached_accents_ligatures_and_fancy_letters_read_as_plain_ones():
    assert words("Fre\u0301de\u0301ric, 𝐌𝐚ç𝐨𝐧 ● ofﬁcier") == ["frederic", "macon", "officier"]


def test_what_a_table_has_read_before_changes_no_result(monkeypatch):
    monkeypatch.setattr("ranking.terms._SLOT_BITS", 2)  # so that words evict one another
    texts = ["Maçonne coffreuse, maçon", "anticonstitutionnellement anticonstitutionnalisme", "", "le vendeur vend"]
    new, used = TermTable(), TermTable()
    used.read(["vendeuses de coffres", *reversed(texts)])[0].look_up(_lengths)
    for table in (new, used, used):
        known, found = table.read([*texts, "plombier"])
        assert list(known) == list(dict.fromkeys(every := terms(" ".join(texts) + " plombier")))
        assert known.look_up(_lengths)[found.indices].tolist() == list(map(len, every))


def test_a_full_table_gives_way_to_an_empty_one(monkeypatch):
    monkeypatch.setattr("ranking.terms._CACHED_WORDS", 2)
    known, _ = (full := TermTable.current()).read(["maçon plombier couvreur"])
    assert TermTable.current() is not full
    assert list(known) == terms("maçon plombier couvreur")


def test_french_stems_are_those_of_nltk_which_stored_models_hold():
    sample = {neutral(word) for job in read_lexicon().values() for word in words(job.french.duties) if word.isalpha()}
    stem = SnowballStemmer("french").stem
    differing = [word for word in sample if terms(word) not in ([], [stem(neutral(word))])]
    assert len(differing) < len(sample) / 1000


def _lengths(found):
    return np.array(list(map(len, found)), int)


@given(st.lists(st.text("le vendusMaç,é1", max_size=40), max_size=5))
def test_numbering_a_batch_finds_each_texts_terms_in_order(texts):
    known, found = number_terms(texts)
    rows = [found.indices[start:end] for start, end in pairwise(found.indptr)]
    assert [[known[column] for column in row] for row in rows] == list(map(terms, texts))
