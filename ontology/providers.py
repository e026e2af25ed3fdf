"""What higher apps know about the ROME, for apps that may not import them. Each registers in its `apps.py`."""

from collections.abc import Sequence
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


def edition_at(level: str) -> Edition | None:
    """The edition that stands for a level: the one in use if it has that level, or else the last one loaded."""
    return Edition.objects.defer("parents").filter(level=level).order_by("active", "pk").last()


def title_ranker() -> TitleRanker:
    return cast(TitleRanker, import_string(PROVIDERS["title_ranker"])())
