"""An edition's codes and names, kept in memory, and how codes carry over between editions."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

from ontology.editions import active_edition
from ontology.lexicon import known_parents
from ontology.models import Edition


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

    def job_in(self, code: str, jobs: Iterable[str]) -> str:
        """Which of these ROME 4.0 jobs folds onto this category, if any."""
        return next((job for job in jobs if self._folded(job) == code), "")

    def jobs_meant(self, written: Iterable[str], chosen: Iterable[str] = ()) -> list[str]:
        """For each category written, its job among the `chosen`, or else a written code that can only be a job's."""
        written = [code.strip().upper() for code in written]
        jobs = [*(job.strip().upper() for job in chosen), *(code for code in written if code not in self.labels)]
        meant = (self.job_in(code, jobs) for code in map(self.resolve, written) if code)
        return list(dict.fromkeys(filter(None, meant)))

    def carry(self, code: str, source: "Catalogue", jobs: Iterable[str] = ()) -> str | None:
        """What a code of another edition becomes here, or None where neither its job nor the export says."""
        if self.fine and not source.fine:
            if (job := source.job_in(code, jobs)) in self.labels:
                return job
            children = self._children.get(code, [])
            return children[0] if len(children) == 1 else None
        return self.resolve(source.parents.get(code, code) if source.fine and not self.fine else code)

    def carry_all(self, codes: Iterable[str], source: "Catalogue", jobs: Sequence[str] = ()) -> tuple[str, ...]:
        carried = (self.carry(code, source, jobs) for code in codes)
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
