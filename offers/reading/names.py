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
    FULLER = 6  # beside it, the plain name is a teaser or a category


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
    "workplace client entity entité"
)
_ABOUT_THE_COMPANY = _set("description descriptif desc présentation propos about overview profile summary texte")
# These name something other than the offer, whose own title, description or id must not be taken for the offer's.
_ELSEWHERE = _COMPANY | _set(
    "rome appellation compétence skill qualité formation langue permis salaire salary lieu location address contrat "
    "contract secteur sector industry category catégorie domaine benefit avantage contact agence agency recruiter "
    "recruteur image logo url link lien date type length count meta page suggestions origine department service ville "
    "city region country pays user candidat candidate naf famille horaires process education diplôme level niveau "
    "language team équipe manager author auteur media romulus"
)
_WRAPPER = re.compile(r"^(?:.*\.)?PositionProfile\.")  # HR-XML's name for the whole offer
_REVEALING = _set("rome appellation appellationlibelle romecode romelibelle coderome libellerome")

_NAMES = {
    "title": {
        Strength.SURE: "title, titre, intitulé, jobtitle, intituleposte, intituleoffre, titreposte",
        Strength.LIKELY: "poste, position, job name, nom poste, libellé poste, libellé offre, libellé emploi, "
        "nom offre, position name, job opening name, job label, headline, job role, poste proposé, poste recherché",
        Strength.VAGUE: "métier, fonction, emploi, job, role, profession, occupation, libellé, label, name, nom, "
        "offre, objet, libellé métier, nom métier, vacancy, poste à pourvoir",
    },
    "description": {
        Strength.FULLER: "content encoded, full description, description complète, long description, "
        "description longue, description détaillée",
        Strength.SURE: "description, descriptif, desc, descr, description text, jobdescription, jobdesc",
        Strength.LIKELY: "texte, text, contenu, content, body, corps, détail, annonce, présentation poste, about job, "
        "about role, content text, fiche de poste",
        Strength.PART: "mission, responsabilités, responsibilities, tâches, tasks, duties, activités principales, "
        "contexte, description mission, descriptif mission, détail mission, description tâches, key responsibilities, "
        "lists content",
        Strength.VAGUE: "résumé, summary, snippet, extrait, short description, description courte, activités",
    },
    "profile": {
        Strength.FULLER: "applicant profile, description applicant profile",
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
        Strength.VAGUE: "guid, uuid, uid, numéro, record key",
    },
    "codes": {
        Strength.SURE: "code rome, romecode, coderome, rome, rome id, validated codes",
        Strength.LIKELY: "code, code métier, occupational category, occupational category code",
    },
    "date": {
        Strength.SURE: "date publication, publication, publié, date posted, posted, posted on, posted at, published, "
        "published at, published on, date published, publish date, pub date, pubdate, date parution, dateposted, "
        "date mise en ligne, mise en ligne, date diffusion, released date, first published, first published at, "
        "date première publication, datepublication, date début publication, publication start date, listed time",
        Strength.LIKELY: "date, date création, créé, created, created at, created on, date created, date dépôt, "
        "datecreation",
        Strength.VAGUE: "updated, updated at, date actualisation, date mise à jour, date modified",
    },
}
_TELLING = {
    "title": _set("title titre intitulé"),
    "description": _set("description descriptif"),
    "profile": _set("profil"),
    "id": _set("id identifiant référence"),
}
_WORTH = {"title": 3, "description": 2, "date": 0}
SURE_SCORE = 10  # "description", or "poste"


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
    if "@" in name or _is_added(name):  # "@" marks JSON-LD's own keywords
        return None
    name = _WRAPPER.sub("", name)
    words, last = name_words(name), name_words(name.rpartition(".")[2])
    core = words - _ABOUT_THE_OFFER
    known = _MEANINGS.get(words) or _MEANINGS.get(core)
    if re.search(r"[\W_]le\W*$", name, re.IGNORECASE):  # a date, such as "Poste à pourvoir le"
        return known if known and known.field == "date" else None
    if known:
        return known
    if "." in name and last and last <= _TELLING["title"]:
        return None if core & _ELSEWHERE else Meaning("title", Strength.PARTIAL)
    if core & _COMPANY and core & _ABOUT_THE_COMPANY:
        return Meaning("company_description", Strength.SURE)
    if {"rom", "cod"} <= core:
        return Meaning("codes", Strength.PARTIAL)
    if core & _ELSEWHERE or (last & _TELLING["title"] and last & _TELLING["description"]):
        return None
    if "." in name and (nested := _MEANINGS.get(last)) and nested.strength >= Strength.PART:
        return Meaning(nested.field, Strength.PARTIAL)
    return next((Meaning(field, Strength.PARTIAL) for field, telling in _TELLING.items() if last & telling), None)


def is_about_something_else(name: str) -> bool:
    return _is_added(name) or not _ELSEWHERE.isdisjoint(name_words(name))


def _is_added(name: str) -> bool:
    """Romulus's answers beside the user's columns must not change how these are read. Its code may be corrected."""
    return name.startswith("romulus_") and name != "romulus_code"


def speaks_of_offers(text: str) -> bool:
    """As a heading does: "Liste des postes"."""
    return not name_words(text).isdisjoint(_ABOUT_THE_OFFER | _set("liste list besoin recrutement métier export"))


def score_names(names: Collection[str]) -> int:
    """How much these look like the columns of offers."""
    best: dict[str, int] = {}
    for field, strength in filter(None, map(meaning, names)):
        best[field] = max(best.get(field, 0), strength * _WORTH.get(field, 1))
    return sum(best.values())


def reveals_answer(name: str, columns: Collection[str]) -> bool:
    """France Travail derives the job title's label and the skills from the ROME code, so they give it away."""
    if _is_added(name):
        return False
    if name_words(name) & _REVEALING or (name == "job_title" and {"job_title_code", "parent_code"} <= set(columns)):
        return True
    return name_words(name.partition(".")[0]) == _set("compétences") and any(
        name_words(column) & _REVEALING for column in columns
    )
