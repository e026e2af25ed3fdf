"""Archives, pipes and Parquet."""

import gzip
import io
import sys
import zipfile
from datetime import date

import pyarrow.parquet
import pytest

from romulus.errors import UserError
from romulus.tables import limits, open_file, parquet, read_table, table_chunks

CONTENT = "titre;ville\nMaçon;Pau\n".encode()
ROWS = [{"titre": "Maçon", "ville": "Pau"}]


def zipped(*names, content=CONTENT):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name in names:
            archive.writestr(name, content)
    return file.getvalue()


def cells(content):
    return [row.cells for row in read_table(io.BytesIO(content))]


@pytest.mark.parametrize(
    "content",
    [CONTENT, gzip.compress(CONTENT), zipped("mars/offres.csv", "__MACOSX/._offres.csv")],
    ids=["plain", "gz", "zip"],
)
def test_an_archive_is_read_from_a_file_or_from_standard_input(content, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(content)))
    with open_file("-") as file:
        assert [row.cells for row in read_table(file)] == cells(content) == ROWS


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (zipped("a.csv", "b.csv"), "holds 2 files"),
        (gzip.compress(CONTENT)[:-9], "cut short"),
        (gzip.compress(b"a" * 10**6), "unpacks to more than"),
        (zipped("a.csv", content=b"a" * 10**6), "unpacks to more than"),
        (b"PAR1 and no more", "Parquet file is damaged"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_faulty_container_is_refused(content, cause, monkeypatch):
    monkeypatch.setattr(limits, "ALWAYS_INFLATED_BYTES", 1000)
    with pytest.raises(UserError, match=cause):
        cells(content)


def test_parquet_keeps_types_even_when_a_column_starts_empty(monkeypatch):
    monkeypatch.setattr(parquet, "WRITTEN_ROWS", 1)
    rows = [
        {"id": "007", "Ĉ": None, "day": None, "mixed": 1},
        {"id": "8", "Ĉ": 0.5, "day": date(2026, 3, 4), "mixed": "a"},
    ]
    read = read_table(io.BytesIO(b"".join(table_chunks("parquet", list(rows[0]), rows))))
    again = b"".join(table_chunks("parquet", read.columns, (row.cells for row in read)))
    assert pyarrow.parquet.read_table(io.BytesIO(again)).to_pylist() == [rows[0] | {"mixed": "1"}, rows[1]]


def test_parquet_without_its_extra_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "pyarrow.parquet", None)
    with pytest.raises(UserError, match=r"romulus\[parquet]"):
        cells(b"PAR1....")


def test_comma_separated_csv_has_decimal_points_and_no_byte_order_mark():
    assert (
        b"".join(table_chunks("csv", ["a", "b"], [{"a": "x", "b": 0.5}], separator=",")) == b'"a","b"\r\n"x","0.5"\r\n'
    )
