"""An edition at a glance: its tree of domains, and each category's definition, jobs and job titles."""

from functools import lru_cache
from itertools import groupby
from typing import Any

from ontology.catalogue import Catalogue
from ontology.jobs import JobIndex
from ontology.models import Category
from ontology.records import CategoryRecord, JobRecord, JobTitleRecord


def tree(catalogue: Catalogue, *, with_jobs: bool = False) -> list[dict[str, Any]]:
    """Grand domains, then professional domains, then categories: each a code, a label and, above the last, children."""
    nodes: list[dict[str, Any]] = [{"code": code, "label": label} for code, label in catalogue.labels.items()]
    for node in nodes if with_jobs and not catalogue.fine else ():
        if jobs := job_index(catalogue).within(node["code"]):
            node["jobs"] = [{"code": job.code, "label": job.label} for job in jobs]
    for length in (3, 1):
        nodes = [
            {"code": code, "label": catalogue.domains.get(code, ""), "children": list(children)}
            for code, children in groupby(nodes, key=lambda node: node["code"][:length])
        ]
    return nodes


@lru_cache(maxsize=2)
def definitions(catalogue: Catalogue) -> dict[str, str]:
    rows = Category.objects.filter(edition=catalogue.edition_id).values_list("code", "texts__definition")
    return {code: "\n".join(sentences) for code, sentences in rows}


@lru_cache(maxsize=2)
def job_titles(catalogue: Catalogue) -> dict[str, list[JobTitleRecord]]:
    rows = Category.objects.filter(edition=catalogue.edition_id).values_list("code", "job_titles")
    return {code: [JobTitleRecord(*pair) for pair in pairs] for code, pairs in rows}


@lru_cache(maxsize=2)
def job_index(catalogue: Catalogue) -> JobIndex:
    rows = Category.objects.filter(edition=catalogue.edition_id).values_list("code", "label", "jobs")
    titles = job_titles(catalogue)
    categories = (
        CategoryRecord(code, label, tuple(titles[code]), {}, tuple(map(JobRecord.from_json, jobs)))
        for code, label, jobs in rows
    )
    return JobIndex.of(categories, "fine" if catalogue.fine else "parent", catalogue.parents)
