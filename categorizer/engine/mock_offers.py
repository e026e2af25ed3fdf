"""Mock offers, assembled from the lexicon and the ROME, from which the text model learns every job."""

import random
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from ontology.lexicon import Job, jobs_by_category
from ontology.records import CategoryRecord, EditionRecord
from ranking.job_titles import title_words
from ranking.terms import terms
from ranking.vectors import Vocabulary, count_cells

# How often a job is drawn, by its frequency in the lexicon.
SHARES = {1: 1.0, 2: 2.0, 3: 5.0, 4: 12.0, 5: 28.0}
NO_JOB_SHARE = 0.015
ENGLISH_SHARE, OFFICIAL_SHARE = 0.3, 0.2
FRENCH, ENGLISH = 0, 1

# What boards put around a job's name, in French and in English. Alone, it names no job.
TRIMMINGS = (
    """Stage; Stagiaire; Alternance; Alternant; Apprenti; Contrat d'apprentissage; Contrat de professionnalisation;
    Stage de fin d'études; Stage 6 mois; V.I.E; Junior; Senior; Confirmé; Expérimenté; Débutant accepté; Freelance;
    Indépendant; Temps partiel; Temps plein; Saisonnier; Job d'été; Job étudiant; Week-end; De nuit; Remplacement;
    Télétravail; Logé nourri; Tickets restaurant; Salaire motivant; Prime; Bac+2; Bac+5; Bilingue anglais; Anglophone;
    Germanophone; Poste à pourvoir; Dès que possible; Janvier; Septembre; Plusieurs postes; Siège; Groupe; Région;
    Secteur; Emploi; Mission; Mission longue durée; Formation assurée; Formation et emploi;
    Nouveau; Profil; Rejoignez-nous; Casablanca Maroc; Rabat Maroc; Tanger; Bruxelles; Genève;
    Luxembourg; Rouen; Tours; Dijon; Angers; Le Mans; Orléans; Reims; Metz; Brest; Caen; Pau; Aix; Val; Bourg; Château;
    Mont; Pont; Ville; Mer; Bois; Haute; Côte; Pays; Centre""",
    """Senior; Junior; Sr; Jr; Intern; Internship; Entry Level; Experienced; Graduate; Remote; Hybrid; Onsite; II; III;
    Full Time; Part Time; Contract; Temporary; Seasonal; Night Shift; Weekend; Sign On Bonus; Hiring; Now Hiring;
    Immediate Start; Position; Role; Opportunity; Job; Summer; Global; EMEA; Europe; North America; USA; New York;
    Texas; California; London; French Speaking; German Speaking; Bilingual; Level; Staff; Principal; Lead; Associate""",
)
NOT_JOBS = """Candidature spontanée; Poste pourvu; Offre expirée; Annonce supprimée; Forum de recrutement; Job dating;
    Forum de l'emploi; Salon de l'emploi; Journée portes ouvertes; Réunion d'information collective; Session de
    recrutement; Divers postes; Tous profils; Vivier de candidats; Sans titre; À définir; Test; Autre; Non renseigné;
    Page introuvable; Erreur; Page not found; Error;
    Ne pas postuler; Déposez votre CV; Nous recrutons; Travail à domicile; Complément de revenu; Service civique;
    Retraité; Étudiant; Demandeur d'emploi; Sans emploi; Au foyer; Bénévole; Retired; Student; Unemployed; Volunteer;
    Open application; Spontaneous application; General application; Talent pool; Talent community; Job fair;
    Hiring event; Open day; Position filled; Various positions; Untitled; Do not apply; Join our team; Work from home"""
# These jobs are often followed by the trade that they serve: "Recruteur d'infirmiers".
SERVING = frozenset(title_words("recruteur recrutement recruiter formateur"))
DUTY_FIELDS = ("definition", "basic_activities", "basic_knowledge")


class MockTitles(NamedTuple):
    words: list[list[str]]
    jobs: np.ndarray  # the number of jobs stands for "no job"
    languages: np.ndarray


def mock_titles(edition: EditionRecord, count: int) -> MockTitles:
    draw, jobs = random.Random(0), _jobs(edition)
    trimmings, not_jobs = [_phrases(text) for text in TRIMMINGS], _phrases(NOT_JOBS)
    listed = [[list(map(title_words, wording.titles)) for wording in (job.french, job.english)] for _, job in jobs]
    official = [list(map(title_words, Job.of(category).french.titles)) for category, _ in jobs]
    duties = [[_phrases(each.duties, ",") for each in (job.french, job.english)] for _, job in jobs]
    shares = [SHARES[job.frequency] for _, job in jobs]
    drawn = draw.choices(range(len(jobs) + 1), [*shares, NO_JOB_SHARE * sum(shares)], k=count)
    languages = [int(draw.random() < ENGLISH_SHARE) for _ in drawn]

    def title(job: int, language: int) -> list[str]:
        if job == len(jobs):
            words = draw.choice(draw.choice((not_jobs, trimmings[language])))
        else:
            is_official = language == FRENCH and draw.random() < OFFICIAL_SHARE
            choices = official[job] if is_official else listed[job][language]
            words = choices[int(len(choices) * draw.random() ** 1.3)]  # the usual names come first
            if len(words) > 2 and draw.random() < 0.15:
                words = _without(words, draw.randrange(len(words)))
            if draw.random() < 0.2:
                words = words + draw.choice(duties[job][language])
            if draw.random() < 0.1:
                words = words + draw.choice(choices)
            # Employers also name their sector, their customers, or the trade that the job serves.
            serves = not SERVING.isdisjoint(words[:2]) and len(words) < 3
            if draw.random() < (0.7 if serves else 0.3) and (other := draw.choice(drawn)) < len(jobs):
                others = listed[other][language]
                named = others[int(len(others) * draw.random() ** 3)]
                words = words + named[not serves and draw.random() < 0.6 :][:2]
            if len(words) > 1 and draw.random() < 0.05:
                words = words[1:] + words[:1]
        while draw.random() < 0.3:
            extra = draw.choice(trimmings[language])
            words = extra + words if draw.random() < 0.25 else words + extra
        return title_words(" ".join(words)) if job == len(jobs) else list(dict.fromkeys(words))

    return MockTitles(list(map(title, drawn, languages)), np.array(drawn), np.array(languages))


def _jobs(edition: EditionRecord) -> list[tuple[CategoryRecord, Job]]:
    return [(category, job) for category, (job,) in zip(edition.categories, jobs_by_category(edition), strict=True)]


def _phrases(text: str, separator: str = ";") -> list[list[str]]:
    return [title_words(phrase) for phrase in text.split(separator)]


def _without(words: list[str], place: int) -> list[str]:
    return words[:place] + words[place + 1 :]


class MockBodies:
    """Draws descriptions: some of a job's duties, among the kind of words that any real offer has."""

    def __init__(self, edition: EditionRecord, real: Sequence[Sequence[str]]) -> None:
        """`real` has the terms of real descriptions, for each language. They bring the boilerplate, and no label."""
        pools: list[Sequence[str]] = []
        for category, job in _jobs(edition):
            french, english = (
                terms(each.duties) * 3 + terms(" ".join(each.titles)) for each in (job.french, job.english)
            )
            official = terms(" ".join(line for field in DUTY_FIELDS for line in category.texts[field]))
            pools += [french * max(1, 2 * len(official) // len(french)) + official, english]
        pools += [*real, *real]  # those of "no job", then the boilerplate
        self.vocabulary = Vocabulary.of(pools)
        self._terms = self.vocabulary.locate(pools)[1]
        self._sizes = np.array(list(map(len, pools)))
        self._starts = np.cumsum(self._sizes) - self._sizes

    def draw(self, jobs: np.ndarray, languages: np.ndarray, generator: np.random.Generator) -> csr_array:
        """Offers × the vocabulary, in counts. Many have no description, as on boards."""
        count = len(jobs)
        present = generator.random(count) < 0.65
        # Titles are often English where the text is French, and the reverse.
        languages = languages ^ (generator.random(count) < 0.15)
        lengths = present * np.exp(generator.uniform(np.log(8), np.log(110), count))
        own = (lengths * generator.uniform(0.03, 0.45, count)).astype(int)
        other = (lengths * generator.uniform(0, 0.15, count)).astype(int)
        sources = (
            (2 * jobs + languages, own),
            (2 * generator.permutation(jobs) + languages, other),  # the employer's own trade
            (len(self._sizes) - 2 + languages, lengths.astype(int) - own - other),
        )
        rows = np.concatenate([np.repeat(np.arange(count), sizes) for _, sizes in sources])
        pools = np.concatenate([np.repeat(pool, sizes) for pool, sizes in sources])
        places = self._starts[pools] + (generator.random(len(pools)) * self._sizes[pools]).astype(int)
        return count_cells(rows, self._terms[places], (count, len(self.vocabulary)))
