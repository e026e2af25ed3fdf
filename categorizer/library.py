"""`romulus.load()`: categorizing from a notebook or another program. Later releases keep this interface."""

import os
import sys
import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice
from pathlib import Path
from typing import Any, Literal, Protocol, TypeVar, overload

from categorizer import handover
from categorizer.answers import ADDED_COLUMNS, Answer, Answerer
from offers.reading import OfferFile, OfferRecord, Rejection
from offers.records import OfferText
from ontology.export import read_export
from ontology.starter import read_starter
from romulus.errors import UserError
from romulus.tables import Row, Table, trees

BATCH = 1000
TARGET = 0.9  # the precision that a new installation aims at
NUMBERS = {"correctness": float, "rule": int}  # the other added columns are text

Columns = Mapping[str, str | Sequence[str]]


class Frame(Protocol):
    """A pandas or Polars DataFrame. Neither library is needed until one is given."""

    @property
    def columns(self) -> Any: ...


F = TypeVar("F", bound=Frame)


def load(
    *,
    home: str | os.PathLike[str] | None = None,
    rome: str | os.PathLike[str] | None = None,
    level: Literal["parent", "fine"] | None = None,
) -> "Categorizer":
    """An installation's model, threshold and rules as they are now; or, given a `rome` export, the defaults."""
    if rome is not None:
        if home is not None:
            raise UserError("Give either `home` or `rome`, not both.")
        if level not in (None, "parent", "fine"):
            raise UserError(f"`level` is “parent” or “fine”, not “{level}”.")
        return Categorizer(Answerer.untrained(read_export(Path(rome).expanduser(), level or "parent"), TARGET))
    if level is not None:
        raise UserError("`level` goes with `rome`. An installation's level is set by `romulus setup --level`.")
    if installed := handover.fetch(home):
        return Categorizer(installed)
    if home is not None:
        raise UserError(f"{home} holds no Romulus installation: run `romulus setup` with it as ROMULUS_HOME.")
    message = "No ontology is loaded, so the model-written starter is used. For the official ROME: load(rome=ZIP)"
    warnings.warn(message, stacklevel=2)
    return Categorizer(Answerer.untrained(read_starter(), TARGET))


class Categorizer:
    """Made by `load`. It stores nothing, needs no connection, and can be shared between threads."""

    def __init__(self, answerer: Answerer) -> None:
        self._answerer = answerer

    def __repr__(self) -> str:
        model = "default model" if self._answerer.version is None else f"model {self._answerer.version}"
        return f"<Categorizer: {len(self._answerer.model.codes)} categories, {model}>"

    @property
    def threshold(self) -> float | None:
        """`decision` is "auto" when `correctness` is above this; None when automation is off."""
        return self._answerer.threshold

    @overload
    def categorize(self, offers: F, *, columns: Columns | None = None, prefix: str = "romulus_") -> F: ...

    @overload
    def categorize(
        self, offers: Iterable[Mapping[str, Any] | str], *, columns: Columns | None = None
    ) -> list[Answer]: ...

    def categorize(self, offers: Any, *, columns: Columns | None = None, prefix: str = "romulus_") -> Any:
        """One answer for each row or title, in order. A frame comes back as a copy with the answers as new columns.

        Columns are recognised as in a file, unless `columns` names them: `{"title": "Besoin"}`.
        """
        if _is_a(offers, "pandas", "DataFrame"):
            names = _added_names(offers, prefix)
            return _to_pandas(offers, names, self._answers(_pandas_records(offers), columns))
        if _is_a(offers, "polars", "DataFrame"):
            names = _added_names(offers, prefix)
            return _to_polars(offers, names, self._answers(offers.iter_rows(named=True), columns))
        if isinstance(offers, str | bytes | Mapping) or not isinstance(offers, Iterable):
            raise TypeError(f"Give a list of rows, or a pandas or Polars DataFrame, not a {type(offers).__name__}.")
        return self._answers(offers, columns)

    def _answers(self, records: Iterable[Any], columns: Columns | None) -> list[Answer]:
        table = Table(Row(number, _cells(record)) for number, record in enumerate(records, 1))
        if not table.sample:
            return []
        chosen = {field: [names] if isinstance(names, str) else names for field, names in (columns or {}).items()}
        offer_file = OfferFile(table, chosen)
        if not offer_file.is_recognised:
            raise UserError(
                "Cannot tell which column holds the title or the description: name it, as in "
                f'columns={{"title": COLUMN}}. The columns are: {", ".join(table.columns)}.'
            )
        answers: list[Answer] = []
        rejected: list[Rejection] = []
        offers = iter(offer_file)
        while batch := list(islice(offers, BATCH)):
            rejected += [each for each in batch if isinstance(each, Rejection)]
            texts = [(each.id, each.text if isinstance(each, OfferRecord) else OfferText()) for each in batch]
            answers += self._answerer.answer(texts)
        for note in offer_file.notes:
            warnings.warn(note, stacklevel=3)
        if rejected:
            first = f"The first is at position {rejected[0].row.number - 1}. {rejected[0].reason}"
            warnings.warn(f"Rows that could not be read, and have no category: {len(rejected)}. {first}", stacklevel=3)
        return answers


def _is_a(value: object, library: str, name: str) -> bool:
    return isinstance(value, getattr(sys.modules.get(library), name, ()))


def _cells(record: Any) -> dict[str, str]:
    if isinstance(record, Mapping):
        return trees.flatten({str(name): value for name, value in record.items()})
    if isinstance(record, str):
        return {"title": record}
    if record is None or (isinstance(record, float) and record != record):  # a gap in a column of titles
        return {"title": ""}
    raise TypeError(f"A row is a dictionary or a title, not a {type(record).__name__}.")


def _added_names(frame: Frame, prefix: str) -> dict[str, str]:
    """Earlier answers are replaced, and the user's own columns never are."""
    names = {prefix + name: name for name in ADDED_COLUMNS}
    if taken := [name for name in names if name in frame.columns and not name.startswith("romulus_")]:
        raise UserError(f"The frame already has a column “{taken[0]}”: choose another `prefix`.")
    return names


def _pandas_records(frame: Any) -> Iterator[dict[str, Any]]:
    for start in range(0, len(frame), BATCH):
        part = frame.iloc[start : start + BATCH]
        for values, gaps in zip(part.itertuples(index=False, name=None), part.isna().to_numpy(), strict=True):
            yield {name: None if gap else value for name, value, gap in zip(frame.columns, values, gaps, strict=True)}


def _to_pandas(frame: Any, names: Mapping[str, str], answers: Sequence[Mapping[str, Any]]) -> Any:
    added = frame.assign(**{column: [answer[name] for answer in answers] for column, name in names.items()})
    return added.astype({column: "Int64" for column, name in names.items() if NUMBERS.get(name) is int})


def _to_polars(frame: Any, names: Mapping[str, str], answers: Sequence[Mapping[str, Any]]) -> Any:
    series = sys.modules["polars"].Series
    return frame.with_columns(
        series(column, [answer[name] for answer in answers], dtype=NUMBERS.get(name, str))
        for column, name in names.items()
    )
