"""Gathers scattered rows into category records."""

from collections import defaultdict
from collections.abc import Mapping

from ontology.records import CATEGORY_FIELDS, CategoryRecord, JobRecord, JobTitleRecord


class Drafts:
    def __init__(self, labels: Mapping[str, str], domains: Mapping[str, str]) -> None:
        self._labels = labels
        # Dictionaries as ordered sets: folded categories share many of their items.
        self._texts: defaultdict[tuple[str, str], dict[str, None]] = defaultdict(dict)
        self._job_titles: defaultdict[str, list[JobTitleRecord]] = defaultdict(list)
        self._jobs: defaultdict[str, list[JobRecord]] = defaultdict(list)
        for code, label in labels.items():
            self.add(code, "title", label)
            self.add(code, "professional_domain", domains.get(code[:3], ""))
            self.add(code, "grand_domain", domains.get(code[0], ""))

    def add(self, code: str, field: str, *texts: str) -> None:
        self._texts[code, field].update(dict.fromkeys(filter(None, texts)))

    def add_job_title(self, code: str, job_title: JobTitleRecord) -> None:
        self._job_titles[code].append(job_title)
        self.add(code, "job_titles", job_title.label)

    def add_job(self, code: str, job: JobRecord) -> None:
        self._jobs[code].append(job)
        self.add(code, "definition", *job.definition)

    def categories(self) -> tuple[CategoryRecord, ...]:
        return tuple(
            CategoryRecord(
                code,
                label,
                tuple(self._job_titles[code]),
                {field: tuple(self._texts[code, field]) for field in CATEGORY_FIELDS},
                tuple(self._jobs[code]),
            )
            for code, label in sorted(self._labels.items())
        )
