import pytest

from offers.titles import title_key


@pytest.mark.parametrize(
    "spelling",
    [
        "CONSEILLER DE VENTE",
        "Conseillère de vente (F/H)",
        "Conseiller / Conseillère de vente H/F/X",
        "conseiller(ère) de vente - h.f",
        "Conseiller·e de vente",
        "CONSEILLER-ÈRES DE VENTE",
        "Conseillers de\N{NO-BREAK SPACE}vente HF",
        "Conseille\N{COMBINING GRAVE ACCENT}re de vente",
    ],
)
def test_spellings_of_a_title_are_that_title(spelling):
    assert title_key(spelling) == title_key("Conseiller de vente")


def test_titles_that_may_be_other_jobs_stay_apart():
    titles = [
        "Développeur",
        "Développeur C",
        "Développeur C++",
        "Développeur C#",
        "Développeur R",
        "Chauffeur permis D",
    ]
    titles += ["Chauffeur permis C", "Chef de projet", "Projet de chef", "Vendeur e-commerce", "Vendeur commerce"]
    titles += ["厨师 CDI", "司机 CDI"]
    assert len(set(map(title_key, titles))) == len(titles)


@pytest.mark.parametrize("title", ["", " - ", "(H/F)"])
def test_offers_without_a_title_share_none(title):
    assert title_key(title) is None
