"""A job title as employers write it, reduced to the words that name the job."""

import re
from functools import lru_cache
from itertools import chain

from ranking.stop_words import STOP_WORDS
from ranking.words import is_wordlike, neutral, words

_CONTRACT_WORDS = "cdd cddi cdi cdii interim interimaire offre recherchons recrute ref urgent"
_PLACES = """
    alpes alsace aquitaine bordeaux bretagne france grenoble idf ile lille loire lyon marseille montpellier nantes nice
    nord normandie occitanie ouest paris provence rennes reunion rhone saint seine st strasbourg sud toulouse
"""
_IGNORED = STOP_WORDS["french"] | set(map(neutral, f"{_CONTRACT_WORDS} {_PLACES}".split()))
# These tell something of the trade, so they stay, but last: a title's first word should be the job.
_STATUS_WORDS = """
    alternance alternant apprenti apprentissage confirme experimente freelance intern internship jr junior remote
    saisonnier senior sr stage stagiaire
"""
_STATUS = frozenset(map(neutral, _STATUS_WORDS.split()))

_ACRONYMS = {
    "adv": "administration ventes",
    "advf": "assistant vie familles",
    "aes": "accompagnant educatif social",
    "aesh": "accompagnant eleves situation handicap",
    "amp": "aide medico psychologique",
    "asde": "aide soignant",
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
_CLIPPED = {
    "adjt": "adjoint",
    "agt": "agent",
    "asst": "assistant",
    "cdp": "chef projet",
    "cial": "commercial",
    "compta": "comptable",
    "educ": "educateur",
    "instit": "instituteur",
    "manip": "manipulateur",
    "mecano": "mecanicien",
    "mgr": "manager",
    "prof": "professeur",
    "resp": "responsable",
    "secu": "securite",
    "veto": "veterinaire",
}
# Without their full stop, these are other words.
_ABBREVIATED = {
    "adm": "administratif",
    "ass": "assistant",
    "aux": "auxiliaire",
    "cons": "conseiller",
    "dir": "directeur",
    "inf": "infirmier",
    "ing": "ingénieur",
    "med": "médical",
    "méd": "médical",
    "op": "opérateur",
    "tech": "technicien",
}
_SHORT_FORMS = _ACRONYMS | _CLIPPED

# Spellings whose meaning is in their punctuation, accents or small words. Each has what a title must hold for
# the pattern to be worth trying.
_RESPELLINGS = [
    (marks, re.compile(pattern, re.IGNORECASE), replacement)
    for marks, pattern, replacement in (
        ("/", r"(?-i:[HF]/[HFX])(?<=[a-zé]{3}...)\b", ""),  # ComptableH/F
        (".·•", r"(?<=\w{3})[.·•](r|e?ur|teur|er|i?en|f)[.·•](?:se|euse|t?rice|[èe]re|i?enne|ne|ve)\b", r"\1"),
        (".", r"(?<![\w.])(?:[a-z]\.)+[a-z]\b", lambda dotted: dotted[0].replace(".", "")),  # I.D.E.
        (".", rf"\b({'|'.join(_ABBREVIATED)})\.(?!\w)", lambda cut: _ABBREVIATED.get(cut[1].lower(), cut[1])),
        (["aux "], r"^aux\b", "auxiliaire"),
        (["recrut", "cherch"], r"^.{,60}\b(?:recrute des|(?<!de )(?:recrute|(?:re)?cherche) (?:une?|son|sa))\b", ""),
        ("&", r"\b([a-z]{1,2}) ?& ?([a-z])\b", r"\1n\2"),  # R&D, M&A
        ("#", r"\bc ?#", " csharp "),
        ("+", r"\bc\+\+", " cpp "),
        ("â", r"\bmâcon\b", ""),  # the town; the trade is maçon
    )
]
_MARKS = re.compile("|".join(re.escape(mark) for marks, _, _ in _RESPELLINGS for mark in marks))
_BOTH_GENDERS = re.compile(r"(?<=\w{3}eur)(?:euse|t?rice|ice)s?$|(?<=\w{3}ier)i?eres?$")  # serveureuse, formateurice


@lru_cache(maxsize=100_000)
def _meaning(word: str) -> tuple[str, ...]:
    if word in _SHORT_FORMS:
        return (*map(neutral, _SHORT_FORMS[word].split()), word)
    word = _BOTH_GENDERS.sub("", word)
    if word in _IGNORED or neutral(word) in _IGNORED or not is_wordlike(word):
        return ()
    return (neutral(word),)


def title_words(title: str) -> list[str]:
    """Each word once, in order, so that "Vendeur / Vendeuse en ski (H/F) - CDI" gives vendeur, ski."""
    found = set(_MARKS.findall(title.lower()))
    for marks, pattern, replacement in _RESPELLINGS if found else ():
        if not found.isdisjoint(marks):
            title = pattern.sub(replacement, title)
    kept = list(dict.fromkeys(chain.from_iterable(map(_meaning, words(title)))))
    return kept if _STATUS.isdisjoint(kept) else sorted(kept, key=_STATUS.__contains__)


def verbatim(title: str) -> str:
    """A title's exact wording, but for capitals, accents, punctuation and initials such as H/F."""
    return " ".join([word for word in words(title) if len(word) > 1])
