"""Released names of `ontology` whose design has changed."""

from ontology.catalogue import Catalogue
from ontology.outline import job_index
from ontology.records import JobTitleRecord


def closest_job_title(title: str, code: str, catalogue: Catalogue) -> JobTitleRecord:
    jobs = job_index(catalogue)
    return jobs.job_title(code, jobs.job(code, title), title)
