"""An edition of the ROME as plain records, whatever it was read from."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Self

CATEGORY_FIELDS = (
    "title",
    "job_titles",
    "definition",
    "access",
    "working_conditions",
    "basic_activities",
    "specific_activities",
    "basic_knowledge",
    "specific_knowledge",
    "structures",
    "sectors",
    "environment_conditions",
    "professional_domain",
    "grand_domain",
)


class JobTitleRecord(NamedTuple):
    label: str
    code: str = ""  # France Travail's code_ogr; the starter's job titles have none


class JobRecord(NamedTuple):
    """A ROME 4.0 job. Its code may also be that of a folded category, which then means more, or something else."""

    code: str
    label: str
    definition: tuple[str, ...]
    job_titles: tuple[JobTitleRecord, ...]

    @classmethod
    def from_json(cls, stored: Sequence[Any]) -> Self:
        code, label, definition, job_titles = stored
        return cls(code, label, tuple(definition), tuple(JobTitleRecord(*pair) for pair in job_titles))


@dataclass(frozen=True)
class CategoryRecord:
    code: str
    label: str
    job_titles: tuple[JobTitleRecord, ...]
    texts: Mapping[str, tuple[str, ...]]  # every name of CATEGORY_FIELDS, with its sentences or list items
    jobs: tuple[JobRecord, ...] = ()  # those that fold onto it, its own trade first

    @property
    def domain_code(self) -> str:
        return self.code[:3]


@dataclass(frozen=True)
class EditionRecord:
    version: str  # "v344", "v461" or "starter"
    level: str  # "parent" or "fine"
    domains: Mapping[str, str]  # label by code: "A" for a grand domain, "A11" for a professional one
    categories: tuple[CategoryRecord, ...]
    parents: Mapping[str, str] = field(default_factory=dict)  # ROME 4.0 only: each fine code's parent code
    published: str = ""  # what the export's version.txt says, where it has one
