"""Find the records in nested data, and flatten each into cells."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

from romulus.tables import limits
from romulus.tables.rows import Cell, Expectation

Path = tuple[str, ...]
# The key of an XML element's own text, beside its attributes.
OWN_TEXT = ""
SAMPLED_ITEMS = 200
# What a list of records is called, and what the lists inside one record are.
LISTS = {"items", "entries", "results", "resultats", "jobs", "offers", "offres", "annonces", "postings", "vacancies"}
MAYBE_LISTS = {"data", "content", "hits", "records", "result", "positions", "jobpostings"}  # or a field
PARTS = {"sections", "section", "lists", "blocks", "customfield", "customfields", "questions", "metadata"}


class _Outline:
    """The objects in a sample, by path: the names of their own values, their amount of text, and which repeat."""

    def __init__(self, values: list[Any]) -> None:
        self.names: defaultdict[Path, set[str]] = defaultdict(set)
        self.characters: Counter[Path] = Counter()
        self.empty_lists: set[Path] = set()
        self.repeated: set[Path] = {()} if len(values) > 1 else set()
        for value in values:
            self._visit(value, (), 0)

    def _visit(self, value: Any, path: Path, depth: int) -> None:
        limits.check_nesting(depth)
        name = path[-1].lower() if path else ""
        if (name in LISTS and value in ([], "")) or (name in MAYBE_LISTS and value == []):
            self.empty_lists.add(path)
        if isinstance(value, list):
            self.repeated.add(path)
            for item in value[:SAMPLED_ITEMS]:
                self._visit(item, path, depth + 1)
        elif isinstance(value, dict) and OWN_TEXT not in value:
            for key, item in value.items():
                self._visit(item, (*path, key), depth + 1)
        elif path:
            self.names[path[:-1]].add(path[-1])
            self.characters[path[:-1]] += len(str(value))


def find_records(values: list[Any], expected: Expectation) -> Path:
    """The path to the repeated object that holds the likeliest names; among equals, the most text."""
    outline, score = _Outline(values), expected.score
    names = outline.names
    wholes = [path for path in list(names) if not (path and path[-1].lower() in PARTS and score(names[path[:-1]]))]
    best = max(wholes, key=lambda path: (score(names[path]), outline.characters[path]), default=())
    enclosing = [best[:length] for length in range(len(best) + 1)]
    if repeated := outline.repeated.intersection(enclosing):
        outer = [path for path in repeated if expected.nested and score(names[path])]
        return min(outer, key=len) if outer else max(repeated, key=len)
    # A feed has a title and a description of its own, which may outdo those of the items that it lists.
    if empty := [path for path in outline.empty_lists if path[:-1] in enclosing and not outline.repeated - {path}]:
        return min(empty)
    for path in sorted(outline.repeated):
        listed = path in wholes and path[:-1] == best and score([f"{path[-1]}.{name}" for name in names[path]])
        if listed and 2 * score(names[path]) > score(names[best]):
            return path
    # A lone record starts as far out as there is something to gain, such as its id.
    if not score(names[best]):
        return ()
    return next((path for path in enclosing if score(names[path] | names[best]) > score(names[best])), best)


def records_at(value: Any, path: Path) -> Iterator[Any]:
    if isinstance(value, list):
        for item in value:
            yield from records_at(item, path)
    elif not path:
        yield value
    elif isinstance(value, dict) and value.get(path[0]) not in (None, ""):
        yield from records_at(value[path[0]], path[1:])


def flatten(record: dict[str, Any]) -> dict[str, str]:
    cells: dict[str, str] = {}
    _fill(cells, record.items(), "", 0)
    return cells


def text_of(value: Any) -> str:
    return "" if value is None else str(value).lower() if isinstance(value, bool) else str(value)


def _fill(cells: dict[str, str], items: Iterable[tuple[str, Any]], parent: str, depth: int) -> None:
    limits.check_nesting(depth)
    for key, value in items:
        # Names are stored and shown, so they must be printable.
        key = key if key.isprintable() else "".join(filter(str.isprintable, key))
        name = f"{parent}.{key}" if parent and key else parent or key
        if isinstance(value, dict):
            _fill(cells, value.items(), name, depth + 1)
        elif isinstance(value, list):
            _fill(cells, ((OWN_TEXT, item) for item in value or [None]), name, depth + 1)
        else:
            text = value if isinstance(value, Cell) else text_of(value)
            cells[name] = f"{cells[name]}\n{text}" if cells.get(name) else text
