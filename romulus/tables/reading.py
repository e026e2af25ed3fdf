"""Tell a file's format from its content, since names often lie, and read it."""

import gzip
import re
import sys
import tempfile
import weakref
import zipfile
import zlib
from collections.abc import Callable
from pathlib import Path, PurePosixPath
from typing import IO

from django.utils.translation import gettext as _

from romulus.errors import UserError
from romulus.tables import limits
from romulus.tables.delimited import read_delimited
from romulus.tables.json_layouts import BY_COLUMNS
from romulus.tables.json_records import read_json
from romulus.tables.parquet import PARQUET_SIGNATURE, read_parquet
from romulus.tables.rows import Expectation, Table
from romulus.tables.spreadsheets import WORKBOOK_SIGNATURES, read_spreadsheet
from romulus.tables.text import Text
from romulus.tables.xml_records import read_xml

STANDARD_INPUT = "-"
FORMATS = "CSV, TSV, xlsx, xls, ods, Parquet, JSON, JSON Lines, JSON-LD or XML, also as .gz or a one-file .zip"
_GZIP = b"\x1f\x8b"
_OTHER_SIGNATURES = {b"%PDF": "PDF", _GZIP: "gzip", b"\x89PNG": "PNG", b"\xff\xd8\xff": "JPEG", b"{\\rt": "RTF"}
_WORKBOOK_PARTS = {"[Content_Types].xml", "xl/sharedStrings.xml", "xl/workbook.xml", "META-INF/manifest.xml"}
_JSON = re.compile(r'\s*(?:\{|\[\s*(?:[\[\]{"\d]|null|NaN|$)|"\s*(?:\[\s*)?\{(?:\s|\\[nrt])*\\")')
_COMMENTS = re.compile(r"(?:\s*(?://|/\*|#|```).*\n)*")
_WEB_PAGE = re.compile(r"\s*<(?:!doctype html|html)", re.IGNORECASE)
_XML = re.compile(r"\s*<[?!\w]")


def open_file(path: str | Path) -> IO[bytes]:
    """A seekable file, unpacked. A pipe, or standard input for "-", is first copied to a temporary one."""
    try:
        file = sys.stdin.buffer if str(path) == STANDARD_INPUT else Path(path).open("rb")  # noqa: SIM115
        if str(path) == STANDARD_INPUT or not file.seekable():
            file = _copied(file, limits.check_file_size)
    except OSError as error:
        raise UserError(_("Cannot read %(path)s: %(reason)s.") % {"path": path, "reason": error.strerror}) from None
    if content := _unpacked(file):
        file.close()
    return content or file


def name_of(path: str | Path) -> str:
    return "stdin" if str(path) == STANDARD_INPUT else unpacked_name(Path(path).name)


def unpacked_name(name: str) -> str:
    """Gives "offers.csv" for "offers.csv.gz"."""
    return re.sub(r"(?i)(\.\w+)\.(?:gz|zip)$", r"\1", name)


def is_read_whole(beginning: bytes) -> bool:
    """Whether the first rows cannot be had from the beginning of the file alone."""
    signatures = (*WORKBOOK_SIGNATURES, PARQUET_SIGNATURE, _GZIP)
    return beginning.startswith(signatures) or bool(BY_COLUMNS.match(beginning[:1000].decode(errors="ignore")))


def read_table(file: IO[bytes], expected: Expectation | None = None) -> Table:
    """Read a seekable file, which must stay open meanwhile. Damage further down raises UserError when it is reached."""
    if not file.seekable():
        raise UserError(_("A pipe cannot be read: save its content to a file first."))
    content = _unpacked(file)
    table = _read(content or file, expected or Expectation())
    if content:
        weakref.finalize(table.rest, content.close)
    return table


def _read(file: IO[bytes], expected: Expectation) -> Table:
    limits.check_file_size(file.seek(0, 2))
    file.seek(0)
    signature = file.read(4)
    if signature in WORKBOOK_SIGNATURES:
        return read_spreadsheet(file, expected)
    if signature == PARQUET_SIGNATURE:
        return read_parquet(file)
    for start, kind in _OTHER_SIGNATURES.items():
        if signature.startswith(start):
            raise _unsupported(kind)
    text = Text(file)
    head = text.head()
    if head.count("\0") > len(head) / 3:
        raise UserError(_("The file is not text, or is UTF-16 with no byte-order mark: save it again as UTF-8."))
    if _WEB_PAGE.match(head):
        raise _unsupported("HTML")
    head = _COMMENTS.sub("", head, count=1)
    read = read_json if _JSON.match(head) else read_xml if _XML.match(head) else read_delimited
    return read(text, expected)


def _unpacked(file: IO[bytes]) -> IO[bytes] | None:
    """What a .gz or a .zip holds, in a temporary file; None for any other file, workbooks included."""
    packed = file.seek(0, 2)
    file.seek(0)
    signature = file.read(4)
    file.seek(0)
    try:
        if signature.startswith(_GZIP):
            return _copied(gzip.GzipFile(fileobj=file, mode="rb"), lambda size: limits.check_inflation(size, packed))
        if signature.startswith(b"PK") and zipfile.is_zipfile(file):
            with zipfile.ZipFile(file) as archive:
                if _WORKBOOK_PARTS.isdisjoint(archive.namelist()):
                    member = _only_member(archive)
                    limits.check_inflation(member.file_size, packed)
                    return _copied(archive.open(member), limits.check_file_size)
    except (gzip.BadGzipFile, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError):
        raise UserError(_("The archive is damaged, cut short or protected by a password.")) from None
    file.seek(0)
    return None


def _only_member(archive: zipfile.ZipFile) -> zipfile.ZipInfo:
    # macOS adds hidden files of its own.
    members = [m for m in archive.infolist() if not m.is_dir() and not PurePosixPath(m.filename).name.startswith(".")]
    if len(members) != 1:
        message = _("The archive holds %(count)d files: unpack it, and choose one.")
        raise UserError(message % {"count": len(members)})
    return members[0]


def _copied(source: IO[bytes] | gzip.GzipFile, check_size: Callable[[int], None]) -> IO[bytes]:
    copy = tempfile.TemporaryFile()  # noqa: SIM115
    try:
        while block := source.read(limits.MEGABYTE):
            check_size(copy.tell() + len(block))
            copy.write(block)
    except BaseException:
        copy.close()
        raise
    copy.seek(0)
    return copy


def _unsupported(kind: str) -> UserError:
    message = _("This is a %(kind)s file. Use CSV, TSV, xlsx, xls, ods, Parquet, JSON, JSON Lines or XML.")
    return UserError(message % {"kind": kind})
