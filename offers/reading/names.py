"""What a column's name says about it, in French or English, whatever its case, accents or nesting.

A name is read as a set of words. Words that only say "of the offer" are dropped, and what remains is looked up.
"""

import re
from collections.abc import Collection
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

from ranking.words import fold


class Strength(IntEnum):
    VAGUE = 1  # could be something else: taken when there is nothing better
    PARTIAL = 2  # a telling word among unknown ones
    PART = 3  # a section of the field, added to it
    LIKELY = 4
    SURE = 5


class Meaning(NamedTuple):
    field: str
    strength: Strength


def _set(text: str) -> frozenset[str]:
    return frozenset(fold(text).split())


_GLUE = _set("de du d l la le les des s a au of the en sur and et pour your votre vos notre our nous us you")
_ABOUT_THE_OFFER = _set(
    "offre annonce poste emploi job jobs position posting offer vacancy ad advert opening listing role requisition "
    "raw brut html plain clean cleaned full complet complète long fr french français original public principal main "
    "value valeur rendered encoded data attributes fields properties node proposé formatted section"
)
_COMPANY = _set(
    "entreprise société employeur établissement structure organisme company employer organization organisation "
    "workplace client"
)
_ABOUT_THE_COMPANY = _set("description descriptif desc présentation propos about overview profile summary texte")
# These name something other than the offer, whose own title, description or id must not be taken for the offer's.
_ELSEWHERE = _COMPANY | _set(
    "rome appellation compétence skill qualité formation langue permis salaire salary lieu location address contrat "
    "contract secteur sector industry category catégorie domaine benefit avantage contact agence agency recruiter "
    "recruteur image logo url link lien date type length count meta page suggestions origine department service ville "
    "city region country pays user candidat candidate naf famille horaires process education diplôme level niveau"
)
_REVEALING = _set("rome appellation appellationlibelle romecode romelibelle coderome libellerome")

_NAMES = {
    "title": {
        Strength.SURE: "title, titre, intitulé, jobtitle, intituleposte, intituleoffre, titreposte",
        Strength.LIKELY: "poste, position, job name, nom poste, libellé poste, libellé offre, libellé emploi, "
        "nom offre, position name, headline, job role, poste proposé, poste recherché",
        Strength.VAGUE: "métier, fonction, emploi, job, role, profession, occupation, libellé, label, name, nom, "
        "offre, objet, libellé métier, nom métier, vacancy, poste à pourvoir",
    },
    "description": {
        Strength.SURE: "description, descriptif, desc, descr, description text, jobdescription, jobdesc",
        Strength.LIKELY: "texte, text, contenu, content, body, corps, détail, annonce, présentation poste, about job, "
        "about role, content text, fiche de poste",
        Strength.PART: "mission, responsabilités, responsibilities, tâches, tasks, duties, activités principales, "
        "contexte, description mission, descriptif mission, détail mission, description tâches, key responsibilities",
        Strength.VAGUE: "résumé, summary, snippet, extrait, short description, description courte, activités",
    },
    "profile": {
        Strength.SURE: "profil, profil recherché, profil souhaité, profil candidat, profil requis, profil attendu, "
        "candidate profile, description profil, descriptif profil, texte profil, required profile",
        Strength.PART: "requirements, exigences, prérequis, pré requis, compétences requises, compétences attendues, "
        "compétences recherchées, compétences demandées, required skills, qualifications requises, expérience libellé, "
        "experience requirements, education requirements, experience requirements description, "
        "formations niveau libellé, formations domaine libellé, formations commentaire",
        Strength.VAGUE: "qualifications, qualifications text, skills",
    },
    "company_description": {Strength.SURE: "qui sommes, about us, a propos, companydescription, who we are"},
    "id": {
        Strength.SURE: "id, identifiant, identifier, jobid, idoffre",
        Strength.LIKELY: "référence, réf, numéro offre, n offre, no offre, num offre, numéro annonce, code offre, "
        "reference number, referencenumber, job number, job code, job key, jobkey, external id, requisition number",
        Strength.VAGUE: "guid, uuid, uid, numéro",
    },
    "codes": {
        Strength.SURE: "code rome, romecode, coderome, rome, rome id, validated codes",
        Strength.LIKELY: "code, code métier, occupational category, occupational category code",
    },
}
_TELLING = {
    "title": _set("title titre intitulé"),
    "description": _set("description descriptif"),
    "profile": _set("profil"),
    "id": _set("id identifiant référence"),
}
# "description.title" is the heading of a section.
_HEADED = _set("description qualifications profil information")
_WORTH = {"title": 3, "description": 2}


@lru_cache(maxsize=4096)
def name_words(name: str) -> frozenset[str]:
    spaced = re.sub(r"(?<=[a-zé])(?=[A-Z][a-zé]|[A-Z]{2})|(?<=[A-Z])(?=[A-Z][a-z]{2})|\d+", " ", name)
    return _set(spaced) - _GLUE


_MEANINGS = {
    name_words(name): Meaning(field, strength)
    for field, by_strength in _NAMES.items()
    for strength, names in by_strength.items()
    for name in names.split(", ")
    if name_words(name)
}


@lru_cache(maxsize=4096)
def meaning(name: str) -> Meaning | None:
    # JSON-LD's own keywords, and dates such as "Poste à pourvoir le".
    if "@" in name or re.search(r"[\W_]le\W*$", name, re.IGNORECASE):
        return None
    words = name_words(name)
    core = words - _ABOUT_THE_OFFER
    if known := _MEANINGS.get(words) or _MEANINGS.get(core):
        return known
    if core & _COMPANY and core & _ABOUT_THE_COMPANY:
        return Meaning("company_description", Strength.SURE)
    if {"rom", "cod"} <= core:
        return Meaning("codes", Strength.PARTIAL)
    if core & _ELSEWHERE or (core & _TELLING["title"] and core & _HEADED):
        return None
    last = name_words(name.rpartition(".")[2])
    if "." in name and (nested := _MEANINGS.get(last)) and nested.strength >= Strength.PART:
        return Meaning(nested.field, Strength.PARTIAL)
    return next((Meaning(field, Strength.PARTIAL) for field, telling in _TELLING.items() if last & telling), None)


def score_names(names: Collection[str]) -> int:
    """How much these look like the columns of offers."""
    best: dict[str, int] = {}
    for field, strength in filter(None, map(meaning, names)):
        best[field] = max(best.get(field, 0), strength * _WORTH.get(field, 1))
    return sum(best.values())


def reveals_answer(name: str, columns: Collection[str]) -> bool:
    """France Travail derives the job title's label and the skills from the ROME code, so they give it away."""
    words = name_words(name)
    if words & _REVEALING:
        return True
    return name_words(name.partition(".")[0]) == _set("compétences") and any(
        name_words(column) & _REVEALING for column in columns
    )
