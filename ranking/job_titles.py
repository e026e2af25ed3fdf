"""A job title as employers write it, reduced to the words that name the job."""

from functools import lru_cache
from itertools import chain

from ranking.stop_words import STOP_WORDS
from ranking.words import is_wordlike, neutral, words

# Not "apprenti", "saisonnier" or "senior": in cross-validation they tell something of the trade.
_CONTRACT_WORDS = "cdd cddi cdi cdii interim interimaire offre recherchons recrute ref urgent"
_PLACES = """
    alpes alsace aquitaine bordeaux bretagne france grenoble idf ile lille loire lyon marseille montpellier nantes nice
    nord normandie occitanie ouest paris provence rennes reunion rhone saint seine st strasbourg sud toulouse
"""
_IGNORED = STOP_WORDS["french"] | set(map(neutral, f"{_CONTRACT_WORDS} {_PLACES}".split()))

_ACRONYMS = {
    "adv": "administration ventes",
    "advf": "assistant vie familles",
    "aes": "accompagnant educatif social",
    "aesh": "accompagnant eleves situation handicap",
    "amp": "aide medico psychologique",
    "ash": "agent service hospitalier",
    "atsem": "agent territorial specialise ecoles maternelles",
    "avs": "auxiliaire vie sociale",
    "be": "bureau etudes",
    "btp": "batiment travaux publics",
    "cesf": "conseiller economie sociale familiale",
    "cip": "conseiller insertion professionnelle",
    "cn": "commande numerique",
    "cnc": "commande numerique",
    "cvc": "chauffage ventilation climatisation",
    "daf": "directeur administratif financier",
    "drh": "directeur ressources humaines",
    "dsi": "directeur systemes information",
    "eje": "educateur jeunes enfants",
    "els": "employe libre service",
    "hse": "hygiene securite environnement",
    "iade": "infirmier anesthesiste",
    "ibode": "infirmier bloc operatoire",
    "ide": "infirmier soins generaux",
    "idec": "infirmier coordinateur",
    "it": "informatique",
    "kine": "kinesitherapeute",
    "pl": "poids lourd",
    "qhse": "qualite hygiene securite environnement",
    "qse": "qualite securite environnement",
    "raf": "responsable administratif financier",
    "rh": "ressources humaines",
    "rrh": "responsable ressources humaines",
    "sav": "service apres vente",
    "spl": "super poids lourd",
    "ssiap": "securite incendie",
    "tisf": "technicien intervention sociale familiale",
    "tp": "travaux publics",
    "vl": "vehicules legers",
    "vrd": "voirie reseaux divers",
}


@lru_cache(maxsize=100_000)
def _meaning(word: str) -> tuple[str, ...]:
    if word in _ACRONYMS:
        return (*map(neutral, _ACRONYMS[word].split()), word)
    if word in _IGNORED or neutral(word) in _IGNORED or not is_wordlike(word):
        return ()
    return (neutral(word),)


def title_words(title: str) -> list[str]:
    """Each word once, in order, so that "Vendeur / Vendeuse en ski (H/F) - CDI" gives vendeur, ski."""
    return list(dict.fromkeys(chain.from_iterable(map(_meaning, words(title)))))


def verbatim(title: str) -> str:
    """A title's exact wording, but for capitals, accents, punctuation and initials such as H/F."""
    return " ".join([word for word in words(title) if len(word) > 1])
