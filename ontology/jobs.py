"""The ROME 4.0 jobs and the job titles within each category, and the ones that fit an offer."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Self, TypedDict

from ontology.records import CategoryRecord, JobRecord, JobTitleRecord
from ranking.job_titles import title_words

Fit = tuple[int, int]


class JobFields(TypedDict):
    """What an answer says beside its category. Each is None where the edition cannot say."""

    rome4_code: str | None
    rome4_label: str | None
    parent_code: str | None
    job_title_code: str | None
    job_title: str | None


JOB_COLUMNS = tuple(JobFields.__annotations__)


class JobIndex:
    """Every category has at least one job here. Where the edition names none, it is one with no code."""

    def __init__(self, jobs: Mapping[str, Sequence[JobRecord]], parents: Mapping[str, str]) -> None:
        self.jobs, self.parents = jobs, parents
        self._worded: dict[tuple[str, str], list[tuple[JobTitleRecord, set[str], set[str]]]] = {}

    @classmethod
    def of(cls, categories: Iterable[CategoryRecord], level: str, parents: Mapping[str, str]) -> Self:
        def whole(category: CategoryRecord) -> JobRecord:
            return JobRecord(category.code if level == "fine" else "", category.label, (), category.job_titles)

        return cls({category.code: category.jobs or (whole(category),) for category in categories}, parents)

    def within(self, code: str) -> list[JobRecord]:
        """The category's ROME 4.0 jobs, its own trade first."""
        return [job for job in self.jobs.get(code, ()) if job.code]

    def job(self, code: str, title: str, chosen: Collection[str] = ()) -> JobRecord:
        """The first of the `chosen` jobs that is this category's, or else the one closest to the title."""
        jobs = self.jobs[code]
        if len(jobs) == 1:
            return jobs[0]
        if found := next((job for wish in chosen for job in jobs if job.code == wish), None):
            return found
        wanted = set(title_words(title))

        def fit(job: JobRecord) -> Fit:
            common, others = max((len(wanted & own), -len(own - wanted)) for _, own, _ in self._titles(code, job))
            return common, others if common else 0

        return max(jobs, key=fit)

    def job_title(self, code: str, job: JobRecord, title: str) -> JobTitleRecord:
        """The job's own name, unless the words of another of its titles add more than they presume."""
        titles = self._titles(code, job)
        if len(titles) == 1:
            return titles[0][0]
        wanted = set(title_words(title))

        def fit(entry: tuple[JobTitleRecord, set[str], set[str]]) -> Fit:
            _, own, special = entry
            return 2 * len(wanted & own) - len(special - wanted), own <= wanted

        return max(titles, key=fit)[0]

    def fields(self, code: str | None, title: str, chosen: Collection[str] = ()) -> JobFields:
        if code is None or code not in self.jobs:
            return JobFields(rome4_code=None, rome4_label=None, parent_code=None, job_title_code=None, job_title=None)
        job = self.job(code, title, chosen)
        job_title = self.job_title(code, job, title)
        return JobFields(
            rome4_code=job.code or None,
            rome4_label=job.label if job.code else None,
            parent_code=self.parents.get(code, code),
            job_title_code=job_title.code or None,
            job_title=job_title.label,
        )

    def _titles(self, code: str, job: JobRecord) -> list[tuple[JobTitleRecord, set[str], set[str]]]:
        """Each title with its words, and those that the job's name lacks. The most general comes first."""
        if (code, job.code) not in self._worded:
            name = set(title_words(job.label))
            worded = [(title, set(title_words(title.label))) for title in job.job_titles or [JobTitleRecord(job.label)]]
            worded.sort(key=lambda pair: (pair[0].label != job.label, len(pair[1])))
            self._worded[code, job.code] = [(title, own, own - name) for title, own in worded]
        return self._worded[code, job.code]
