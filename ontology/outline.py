"""An edition at a glance: its tree of domains, and each category's definition."""

from functools import lru_cache
from itertools import groupby
from typing import Any

from ontology.catalogue import Catalogue
from ontology.models import Category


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
