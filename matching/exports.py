"""What leaves a matching: a file to download, and a crosswalk from the ROME for the exports of offers."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from django.core.cache import cache
from django.http import StreamingHttpResponse
from django.utils.text import slugify
from django.utils.translation import gettext as _

from matching.files.items import Item
from matching.files.mappings import joined
from matching.models import Matching, Taxonomy
from matching.results import State, refresh
from matching.rome import rome_level
from ontology.models import Edition
from ontology.providers import Crosswalk, Equivalent
from romulus.answers import ANSWER_COLUMNS, download, for_format
from romulus.errors import UserError

# Where several matchings speak of one ROME code, the first of these states to be found holds.
PRECEDENCE = (State.VALIDATED, State.NO_EQUIVALENT, State.AUTO, State.REVIEW, State.PENDING)
LISTS = ("other_codes", "other_labels")


def export_matching(matching: Matching, file_format: str) -> StreamingHttpResponse:
    name = "__".join(slugify(taxonomy.name) or "taxonomy" for taxonomy in (matching.source, matching.target))
    rows = for_format(refresh(matching.pk).rows(), file_format)
    if file_format != "jsonl":
        rows = (row | {column: joined(row[column]) for column in LISTS} for row in rows)
    return download(name, file_format, (*ANSWER_COLUMNS, *LISTS, "decided_by"), rows)


class RomeLink(NamedTuple):
    """A matching with the ROME on one side."""

    matching: Matching
    other: Taxonomy
    level: str

    def entries(self) -> Iterator[tuple[str, State, list[Item]]]:
        """A ROME code, a state, and the other taxonomy's leaves that it is matched with."""
        results = refresh(self.matching.pk)
        source, target = results.matching.source.items, results.matching.target.items
        for leaf, outcome in enumerate(results.outcomes):
            automatic = [outcome.target] if outcome.state == State.AUTO and outcome.target is not None else []
            matched = [target[position] for position in results.answers.get(leaf, automatic)]
            if self.other == self.matching.target:
                yield source[leaf].code, outcome.state, matched
            else:
                yield from ((item.code, outcome.state, [source[leaf]]) for item in matched)


class MatchedTaxonomies:
    """The `Crosswalks` of `ontology.providers`."""

    def names(self) -> list[str]:
        return sorted({link.other.name for link in _rome_links()}, key=str.casefold)

    def get(self, name: str) -> Crosswalk:
        links = _rome_links()
        chosen = [link for link in links if link.other.name == name]
        if (
            not chosen
            and len(alike := {link.other for link in links if slugify(link.other.name) == slugify(name)}) == 1
        ):
            chosen = [link for link in links if link.other in alike]
        if not chosen:
            message = _("No taxonomy named “%(name)s” is matched to the ROME. Those that are: %(names)s.")
            raise UserError(message % {"name": name, "names": ", ".join(self.names()) or _("none")})
        parent, fine = (
            [link for link in chosen if link.level == level] for level in (Edition.Level.PARENT, Edition.Level.FINE)
        )
        return Crosswalk(chosen[0].other.name, _equivalents(parent), _equivalents(fine))


def _rome_links() -> list[RomeLink]:
    links = []
    for matching in Matching.objects.summaries():
        for rome, other in ((matching.source, matching.target), (matching.target, matching.source)):
            if (level := _level_of(rome)) and not _level_of(other):
                links.append(RomeLink(matching, other, level))
    return links


def _level_of(taxonomy: Taxonomy) -> str | None:
    """A taxonomy never changes, so a page of offers need not read every one's leaves."""
    key = f"rome-level:{taxonomy.pk}:{taxonomy.created_at.timestamp()}"
    return cache.get_or_set(key, lambda: rome_level(taxonomy.items, taxonomy.edition) or "", None)


def _equivalents(links: list[RomeLink]) -> dict[str, Equivalent]:
    found: dict[str, dict[State, list[Item]]] = defaultdict(lambda: defaultdict(list))
    for link in links:
        for code, state, items in link.entries():
            found[code][state] += items
    equivalents = {}
    for code, by_state in found.items():
        state = min(by_state, key=PRECEDENCE.index)
        labels = {item.code: item.label for item in by_state[state]}
        equivalents[code] = Equivalent(tuple(labels), tuple(labels.values()), state.value)
    return equivalents
