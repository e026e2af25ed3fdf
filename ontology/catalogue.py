"""An edition's codes and names, kept in memory, and how codes carry over between editions."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache

from ontology.editions import active_edition
from ontology.models import Edition
from ontology.starter import known_parents


@dataclass(frozen=True, eq=False)
class Catalogue:
    edition_id: int
    fine: bool
    labels: Mapping[str, str]  # by category code
    domains: Mapping[str, str]  # by domain code, grand ("A") and professional ("A11")
    parents: Mapping[str, str]

    def resolve(self, code: str) -> str | None:
        """The category that a code from a file or a person stands for here; a ROME 4.0 code folds onto its parent."""
        code = code.strip().upper()
        return next((known for known in (code, self._folded(code)) if known in self.labels), None)

    def domain_of(self, code: str) -> str:
        """The name of a category's professional domain."""
        return self.domains.get(code[:3], "")

    def carry(self, code: str, source: "Catalogue") -> str | None:
        """What a code of another edition becomes here, or None where the export does not say."""
        if self.fine and not source.fine:
            children = self._children.get(code, [])
            return children[0] if len(children) == 1 else None
        return self.resolve(source.parents.get(code, code) if source.fine and not self.fine else code)

    def carry_all(self, codes: Iterable[str], source: "Catalogue") -> tuple[str, ...]:
        carried = (self.carry(code, source) for code in codes)
        return tuple(dict.fromkeys(filter(None, carried)))

    def _folded(self, code: str) -> str | None:
        return None if self.fine else self.parents.get(code) or known_parents().get(code)

    @cached_property
    def _children(self) -> dict[str, list[str]]:
        children = defaultdict(list)
        for child, parent in self.parents.items():
            children[parent].append(child)
        return children


@lru_cache(maxsize=8)
def catalogue_of(edition_id: int) -> Catalogue:
    edition = Edition.objects.get(pk=edition_id)
    return Catalogue(
        edition_id,
        edition.level == Edition.Level.FINE,
        dict(edition.categories.values_list("code", "label")),
        dict(edition.domains.values_list("code", "label")),
        edition.parents,
    )


def active_catalogue() -> Catalogue:
    return catalogue_of(active_edition().pk)
