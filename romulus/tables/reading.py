"""Tell a file's format from its content, since names often lie, and read it."""

import re
from pathlib import Path
from typing import IO

from django.utils.translation import gettext as _

from romulus.errors import UserError
from romulus.tables import limits
from romulus.tables.delimited import read_delimited
from romulus.tables.json_records import read_json
from romulus.tables.rows import Expectation, Table
from romulus.tables.spreadsheets import WORKBOOK_SIGNATURES, read_spreadsheet
from romulus.tables.text import Text
from romulus.tables.xml_records import read_xml

_OTHER_SIGNATURES = {b"%PDF": "PDF", b"\x1f\x8b": "gzip", b"\x89PNG": "PNG", b"\xff\xd8\xff": "JPEG", b"{\\rt": "RTF"}
_JSON = re.compile(r'\s*(?:\{|\[\s*(?:[\[\]{"\d]|$)|"\s*(?:\[\s*)?\{(?:\s|\\[nrt])*\\")')
_COMMENTS = re.compile(r"(?:\s*(?://|/\*|#|```).*\n)*")
_WEB_PAGE = re.compile(r"\s*<(?:!doctype html|html)", re.IGNORECASE)
_XML = re.compile(r"\s*<[?!\w]")


def open_file(path: str | Path) -> IO[bytes]:
    try:
        return Path(path).open("rb")
    except OSError as error:
        raise UserError(_("Cannot read %(path)s: %(reason)s.") % {"path": path, "reason": error.strerror}) from None


def read_table(file: IO[bytes], expected: Expectation | None = None) -> Table:
    """Read a seekable file, which must stay open meanwhile. Damage further down raises UserError when it is reached."""
    expected = expected or Expectation()
    if not file.seekable():
        raise UserError(_("A pipe cannot be read: save its content to a file first."))
    limits.check_file_size(file.seek(0, 2))
    file.seek(0)
    signature = file.read(4)
    if signature in WORKBOOK_SIGNATURES:
        return read_spreadsheet(file, expected)
    for start, kind in _OTHER_SIGNATURES.items():
        if signature.startswith(start):
            raise _unsupported(kind)
    text = Text(file)
    head = text.head()
    if _WEB_PAGE.match(head):
        raise _unsupported("HTML")
    head = _COMMENTS.sub("", head, count=1)
    read = read_json if _JSON.match(head) else read_xml if _XML.match(head) else read_delimited
    return read(text, expected)


def _unsupported(kind: str) -> UserError:
    message = _("This is a %(kind)s file. Use CSV, TSV, xlsx, xls, ods, JSON, JSON Lines or XML.")
    return UserError(message % {"kind": kind})
