"""What one column of a taxonomy file holds, going by its French or English name and by its values."""

import re
from collections.abc import Collection, Sequence
from enum import Enum, auto
from functools import cached_property

from ranking.words import words
from romulus.tables import Row

SURE_SCORE = 4  # two known names
MOST = 0.8  # real files have a few odd rows: this share speaks for a column


def _ranks(*tiers: str) -> dict[str, int]:
    return {word: rank for rank, tier in enumerate(tiers, 1) for word in tier.split()}


# From the least to the most likely to be the code that people know an item by.
_CODE = _ranks(
    "numero num no n number uri url uuid", "id identifiant identifier key cle slug ogr", "ref reference", "code cod cd"
) | {"notation": 4}
_INTERNAL = {"ogr", "tech", "technique", "uri"}
_LABEL = {"label", "libelle", "lib", "name", "nom", "title", "titre", "intitule", "designation", "denomination", "pt"}
_LABEL |= {"preflabel", "term", "terme"}
_PARENT = {"parent", "parente", "pere", "mere", "broader", "rattachement"}
_DEPTH = {"level", "niveau", "niv", "lvl", "depth", "profondeur", "l"}
_GROUPS = _ranks(
    "domaine domain famille family categorie category secteur sector sect groupe group section division classe class "
    "filiere branche branch theme thematique rubrique pole univers departement department direction service industry "
    "major minor broad unit area cluster discipline"
)
# From the broadest to the finest.
_JOBS = _ranks(
    "fonction function",
    "metier job occupation profession rome fiche emploi role activite activity detailed",
    "poste position specialite specialty specialisation",
    "appellation",
)
_SCHEMES = {"naf", "ape", "nace", "isco", "citp", "esco", "soc", "onet", "pcs", "fap", "noc", "cnp", "naics", "isic"}
_BROADER, _FINER = {"grand", "grande", "macro", "super"}, {"sous", "sub", "ss"}
_PROSE = {"description", "descriptif", "desc", "texte", "text"}
_ASIDES = _ranks(
    "definition alt alternate alternative hidden synonyme synonym note commentaire comment remarque exemple example "
    "statut status date type version scheme inclusion exclusion ligne ordre order effectif salaire salary responsable "
    "manager contact auteur ancien old"
)
# Which of several wordings of one label is preferred, from the least.
_WORDINGS = {"court": -2, "short": -2, "abrege": -2, "caractere": -2, "feminin": -2, "en": 0, "english": 0}
_WORDINGS |= {
    "anglais": 0,
    "masculin": 0,
    "long": 1,
    "complet": 1,
    "fr": 1,
    "francais": 1,
    "french": 1,
    "preferred": 1,
    "pref": 1,
}
_FILLERS = {"de", "du", "la", "of", "the"}
_VAGUE = {"d", "des", "le", "item", "leaf", "feuille", "concept", "professionnel", "professionnelle", "professionel"}
_KNOWN = {*_CODE, *_LABEL, *_PARENT, *_DEPTH, *_GROUPS, *_JOBS, *_SCHEMES, *_BROADER, *_FINER, *_PROSE, *_ASIDES}
_KNOWN |= {*_WORDINGS, *_VAGUE}
_GLUED = re.compile(f"(sous|sub|grand|code|id|libelle|lib|nom|parent|job)({'|'.join(sorted(_KNOWN - {'l', 'n'}))})s?")

_A_CODE = re.compile(r"(?!.*[a-zé]{4})\S*\d\S*|[A-Z]|https?://\S+|(?:[A-Z]{1,4} )?\d[ \d.]*[A-Z]?")
_A_KEY = re.compile(r"[A-Z\d_]+|[a-z\d_]+")
_A_DATE = re.compile(r"\d{4}-\d\d-\d\d|\d\d?/\d\d?/\d{2,4}")
_A_WORD = re.compile(r"[^\W\d_]{3}")
_FLAGS = {"oui", "non", "yes", "no", "true", "false", "vrai", "faux"}


class Holds(Enum):
    CODES = auto()
    LABELS = auto()
    OTHER = auto()


def name_words(name: str) -> list[str]:
    """Split "parent_code", "Code du parent" or "parentCode" into words."""
    return [word for word in words(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name)) if word not in _FILLERS]


def names_a_code(name: str) -> bool:
    return any(_CODE.get(word, 0) > 1 for word in _terms(name))


def _terms(name: str) -> list[str]:
    """The words in the singular, with "sousfamille" and "niv2" taken apart."""
    terms: list[str] = []
    name = re.sub(r"^column \d+$| \(\d+\)$", "", name)  # what the table adds to a blank or repeated name
    for word in re.findall(r"[a-z]+|\d+", " ".join(name_words(name))):
        if word in _KNOWN or word.removesuffix("s") in _KNOWN:
            terms.append(word if word in _KNOWN else word[:-1])
        else:
            terms += glued.groups() if (glued := _GLUED.fullmatch(word)) else [word]
    return terms


def names_a_level(text: str) -> bool:
    """Such as "Sous-famille" or "Detailed"."""
    terms = set(_terms(text))
    return terms <= _KNOWN and not terms.isdisjoint({*_GROUPS, *_JOBS})


def score_names(names: Collection[str]) -> int:
    """How much these look like a header. It is capped, so that of two sheets with one the longer is read."""
    score = 0
    for name in {name.casefold(): name for name in names}.values():
        terms = [term for term in _terms(name) if not term.isdigit()]
        telling = [term in _LABEL or _CODE.get(term, 0) > 1 for term in terms]
        known = set(terms) <= _KNOWN and len("".join(terms)) > 2 and not set(terms) <= {*_ASIDES, *_WORDINGS, *_SCHEMES}
        score += 2 if known or any(telling[:1]) or re.fullmatch(r"[LN]\d", name) else any(telling[-1:])
    return min(score, SURE_SCORE)


def looks_like_a_code(text: str) -> bool:
    return bool(_A_CODE.fullmatch(text[:200]))


def mostly(facts: Sequence[bool]) -> bool:
    return bool(facts) and sum(facts) >= MOST * len(facts)


class Column:
    def __init__(self, name: str, position: int, rows: Sequence[Row]) -> None:
        self.name, self.position, self.rows = name, position, rows
        terms = _terms(name)
        numbers = [int(term) for term in terms if term.isdigit() and len(term) < 3]
        said = {term for term in terms if not term.isdigit()}
        if numbers:
            said = {"level" if term == "n" else term for term in said}
        self.says_label = bool(said & _LABEL)
        self.code_rank = 0 if self.says_label else max((_CODE.get(term, 0) for term in said), default=0)
        if "reference" in said and "emploi" in said and "code" not in said:  # a job, in the civil service's lists
            self.code_rank = 0
        if said & _INTERNAL:
            self.code_rank = min(self.code_rank, 2)
        self.says_parent = bool(said & _PARENT)
        self.says_prose = bool(said & _PROSE)
        self.says_scheme = bool(said & (_SCHEMES | {"rome"}))
        asides = said & _ASIDES.keys() - ({"version"} if self.says_label else set())
        self.is_aside = bool(asides) and not (asides == {"type"} and said & {"emploi", "metier", "poste"})
        self.wording = sum(_WORDINGS.get(term, 0) for term in said)
        about = said - {*_CODE, *_LABEL, *_PARENT, *_PROSE, *_WORDINGS, *_VAGUE}
        self.says_depth = bool(about & _DEPTH - {"l"}) and not numbers
        numbered = numbers and said and (about & _DEPTH - {"l"} or about <= {"l", *_GROUPS})
        self.number = numbers[-1] if numbered else None
        # What the column is about, which a code shares with its label: "famille" for "Code de la famille".
        self.subject = frozenset({str(self.number)} if numbered else about - {"l"} | set(map(str, numbers)))
        self.stem = self.subject - _BROADER - _FINER
        self.is_plain = (self.says_label or self.code_rank > 1) and not self.subject
        self.job_rank = max((_JOBS.get(term, 0) for term in about), default=0)
        # "Class title" is the title of any row, but "Famille de métiers" is a family.
        self.says_group = not about.isdisjoint(_GROUPS) and said != {"class", "title"}
        self.fineness = bool(about & _FINER) - bool(about & _BROADER)

    @property
    def is_level(self) -> bool:
        return self.says_group or bool(self.job_rank) or self.number is not None

    @cached_property
    def cells(self) -> list[str]:
        return [" ".join(row.cells.get(self.name, "").split()) for row in self.rows]

    @cached_property
    def values(self) -> list[str]:
        return list(filter(None, self.cells))

    @cached_property
    def distinct(self) -> set[str]:
        return set(self.values)

    @property
    def is_complete(self) -> bool:
        return all(self.cells)

    @cached_property
    def holds(self) -> Holds:
        """The name decides if it can: a code may be a word, and a label "3D"."""
        if self.says_label:
            return Holds.LABELS
        if self.code_rank > 1:
            return Holds.CODES
        sample = self.values[:: len(self.values) // 200 + 1]
        if mostly([bool(_A_DATE.match(value)) or value.lower() in _FLAGS for value in sample]):
            return Holds.OTHER
        are_keys = any("_" in value for value in sample) and all(map(_A_KEY.fullmatch, sample))
        if are_keys or 2 * sum(map(looks_like_a_code, sample)) > len(sample):
            return Holds.CODES
        is_text = mostly([len(value) < 200 and bool(_A_WORD.search(value)) for value in sample])
        return Holds.LABELS if self.is_level or is_text else Holds.OTHER
