"""The model-written lexicon: how employers word each ROME 4.0 job, in French and in English."""

import json
import re
from collections import defaultdict
from collections.abc import Mapping
from functools import cache
from typing import NamedTuple, Self

from fixtures import FOLDER
from ontology.records import CategoryRecord, EditionRecord, JobRecord

_ENTRY = re.compile(r"([A-Z]\d{4}) ([1-5])\nfr: (.+)\nen: (.+)\nfr duties: (.+)\nen duties: (.+)")


class Wording(NamedTuple):
    titles: tuple[str, ...]  # the most usual first
    duties: str  # words and phrases, between commas


class Job(NamedTuple):
    code: str
    frequency: int  # from 1, almost never advertised, to 5
    french: Wording
    english: Wording

    @classmethod
    def of(cls, source: CategoryRecord | JobRecord) -> Self:
        """Stands in for a job that the lexicon does not have yet."""
        titles = (source.label, *(title.label for title in source.job_titles))
        definition = source.definition if isinstance(source, JobRecord) else source.texts["definition"]
        wording = Wording(titles, ", ".join(definition))
        return cls(source.code, 2, wording, wording)

    @property
    def titles(self) -> tuple[str, ...]:
        return self.french.titles + self.english.titles


@cache
def read_lexicon() -> dict[str, Job]:
    """By code. `fixtures/lexicon/README.md` gives the format."""
    jobs = {}
    for file in sorted((FOLDER / "lexicon").glob("*.txt")):
        for block in re.split(r"\n\s*\n", file.read_text(encoding="utf-8").strip()):
            if not (entry := _ENTRY.fullmatch(block)):
                raise ValueError(f"{file.name}: the entry that starts with {block[:20]!r} is not in the usual format.")
            code, frequency, french, english, french_duties, english_duties = entry.groups()
            jobs[code] = Job(code, int(frequency), _wording(french, french_duties), _wording(english, english_duties))
    return jobs


def _wording(titles: str, duties: str) -> Wording:
    return Wording(tuple(dict.fromkeys(filter(None, map(str.strip, titles.split(";"))))), duties)


@cache
def known_parents() -> dict[str, str]:
    """The parent of each ROME 4.0 code of v461, for editions whose export does not say."""
    children = json.loads((FOLDER / "starter/rome4_children.json").read_bytes())
    return {child: parent for parent, codes in children.items() for child in codes.split()}


def jobs_by_parent(parents: Mapping[str, str]) -> dict[str, list[Job]]:
    """The most advertised first. A code that `parents` lacks folds as it did in v461."""
    found, parents = defaultdict(list), known_parents() | dict(parents)
    for job in sorted(read_lexicon().values(), key=lambda job: -job.frequency):
        found[parents.get(job.code, job.code)].append(job)
    return found


def jobs_by_category(edition: EditionRecord) -> list[list[Job]]:
    """For each category of an edition, in order, its jobs: at least one."""
    jobs = {code: [job] for code, job in read_lexicon().items()}
    if edition.level != "fine":
        jobs = jobs_by_parent(edition.parents)

    def of(category: CategoryRecord) -> list[Job]:
        newer = [Job.of(job) for job in category.jobs if job.code not in read_lexicon()]
        return [*jobs.get(category.code, ()), *newer] or [Job.of(category)]

    return list(map(of, edition.categories))
