"""What higher apps know about the ROME, for apps that may not import them. Each registers in its `apps.py`."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple, Protocol, cast

from django.utils.module_loading import import_string

from ontology.models import Edition

# By role, the dotted path of a class, so that registering one imports no numeric code.
PROVIDERS: dict[str, str] = {}


class RankedTitles(NamedTuple):
    suggestions: list[list[tuple[str, float]]]  # for each title, (code, probability), best first
    threshold: float  # the probability above which first suggestions have the precision asked for


class TitleRanker(Protocol):
    """Ranks the categories of one level of the ROME for bare job titles."""

    def version(self, level: str) -> str:
        """Changes whenever the answers would."""

    def rank(self, titles: Sequence[str], level: str, top: int, precision: float) -> RankedTitles | None:
        """None where no edition of that level was ever loaded."""


class Equivalent(NamedTuple):
    """What a ROME code is in another taxonomy. Without a validated or automatic match, it only says why."""

    codes: tuple[str, ...]
    labels: tuple[str, ...]
    decision: str


class Crosswalk(NamedTuple):
    """From the ROME to another taxonomy. The two levels are kept apart, since one code may mean two things."""

    name: str
    by_parent_code: Mapping[str, Equivalent]
    by_rome4_code: Mapping[str, Equivalent]


class Crosswalks(Protocol):
    def names(self) -> list[str]:
        """Of the taxonomies that are matched to the ROME, in either direction."""

    def get(self, name: str) -> Crosswalk:
        """Raises UserError, with the names that there are."""


def edition_at(level: str) -> Edition | None:
    """The edition that stands for a level: the one in use if it has that level, or else the last one loaded."""
    return Edition.objects.defer("parents").filter(level=level).order_by("active", "pk").last()


def title_ranker() -> TitleRanker:
    return cast(TitleRanker, import_string(PROVIDERS["title_ranker"])())


def crosswalks() -> Crosswalks:
    return cast(Crosswalks, import_string(PROVIDERS["crosswalks"])())
