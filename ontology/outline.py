"""An edition at a glance: its tree of domains, and each category's definition and job titles."""

from functools import lru_cache
from itertools import groupby
from typing import Any

from ontology.catalogue import Catalogue
from ontology.models import Category
from ontology.records import JobTitleRecord
from ranking.job_titles import title_words


def tree(catalogue: Catalogue) -> list[dict[str, Any]]:
    """Grand domains, then professional domains, then categories: each a code, a label and, above the last, children."""
    nodes: list[dict[str, Any]] = [{"code": code, "label": label} for code, label in catalogue.labels.items()]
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


def closest_job_title(title: str, code: str, catalogue: Catalogue) -> JobTitleRecord:
    """Always one, for clients that need it: the most words in common and then the fewest others."""
    wanted = set(title_words(title))
    candidates = _worded_job_titles(code, catalogue)
    return max(candidates, key=lambda candidate: (len(wanted & candidates[candidate]), -len(candidates[candidate])))


@lru_cache(maxsize=2000)
def _worded_job_titles(code: str, catalogue: Catalogue) -> dict[JobTitleRecord, set[str]]:
    titles = job_titles(catalogue)[code] or [JobTitleRecord(catalogue.labels[code])]
    return {title: set(title_words(title.label)) for title in titles}
