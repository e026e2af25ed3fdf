"""What changes from one edition to another."""

from dataclasses import dataclass

from ontology.catalogue import Catalogue
from ontology.models import Category


@dataclass(frozen=True)
class EditionChanges:
    added: list[str]
    removed: list[str]
    renamed: list[str]

    @classmethod
    def between(cls, old: Catalogue, new: Catalogue) -> "EditionChanges":
        return cls(
            added=[code for code in new.labels if code not in old.labels],
            removed=[code for code in old.labels if code not in new.labels],
            renamed=[code for code, label in new.labels.items() if old.labels.get(code, label) != label],
        )


@dataclass(frozen=True)
class ContentChanges:
    """Two editions can share every code and name, as ROME 4.0 folded does with v3, and still differ throughout."""

    redefined: list[str]
    titles_added: list[tuple[str, str]]  # a category's code, and the job title
    titles_removed: list[tuple[str, str]]

    @classmethod
    def between(cls, old: Catalogue, new: Catalogue) -> "ContentChanges":
        (was, had), (now, has) = _content(old), _content(new)
        return cls(
            [code for code in now if was.get(code, now[code]) != now[code]], sorted(has - had), sorted(had - has)
        )


def _content(catalogue: Catalogue) -> tuple[dict[str, list[str]], set[tuple[str, str]]]:
    rows = Category.objects.filter(edition=catalogue.edition_id).values_list("code", "texts__definition", "job_titles")
    titles = {(code, label) for code, _, job_titles in rows for label, *_ in job_titles}
    return {code: definition for code, definition, _ in rows}, titles
