"""Turn a file's bytes into a stream of text."""

import codecs
import io
import re
from collections.abc import Iterator
from typing import IO

import charset_normalizer
from django.utils.translation import gettext as _

from romulus.errors import UserError
from romulus.tables import limits

BLOCK = 1 << 18
_DECLARED = re.compile(rb"""\s*<\?xml[^>]*encoding\s*=\s*["']([\w.:-]+)""")
# How accents and quotes begin once UTF-8 has been read as Windows-1252 or Mac Roman. ftfy is too slow for every text.
_GARBLED_STARTS = ("Ã", "Â", "Å", "â€", "â\x80", "‚", "â\x82", "√")  # found ten times faster than the pattern
_GARBLED = re.compile(r"[ÃÂÅ](?![A-Za-z])|â[€\x80‚\x82]|√|‚Ä")


def mend_accents(text: str) -> str:
    """Turn "MaÃ§on" back into "Maçon"."""
    if text.isascii() or not any(map(text.__contains__, _GARBLED_STARTS)) or not _GARBLED.search(text):
        return text
    import ftfy

    return ftfy.fix_encoding(text)


class Text(io.TextIOWrapper):
    """A file's text, which can be read again from the top. The file stays its opener's to close."""

    def __init__(self, file: IO[bytes]) -> None:
        encodings = ["utf_8", "utf_16", _legacy_encoding(file)]
        # No threshold of untidiness: garbled accents are still UTF-8, and are mended later.
        matches = charset_normalizer.from_bytes(_sample(file), cp_isolation=encodings, threshold=float("inf"))
        # Not `best()`, which finds "1800â‚¬" tidier than "1800€".
        match = max(matches, key=lambda match: match.multi_byte_usage, default=None)
        if match is None:
            raise UserError(_("The file is neither a spreadsheet nor readable text: save it again as UTF-8."))
        super().__init__(file, match.encoding, newline="")

    def read(self, size: int | None = -1, /) -> str:
        try:
            return super().read(size)
        except UnicodeError:
            raise _mixed_encodings() from None

    def rewind(self) -> None:
        self.seek(0)
        if self.read(1) != "\ufeff":
            self.seek(0)

    def head(self) -> str:
        self.rewind()
        return self.read(BLOCK)

    def lines(self) -> Iterator[str]:
        self.rewind()
        try:
            while line := self.readline(limits.ROW_CHARACTERS + 1):
                limits.check_row_length(len(line))
                yield line
        except UnicodeError:
            raise _mixed_encodings() from None

    def close(self) -> None:
        pass


def _mixed_encodings() -> UserError:
    return UserError(_("The file mixes several encodings: save it again as UTF-8."))


def _legacy_encoding(file: IO[bytes]) -> str:
    """The one that XML declares. As in browsers, Latin-1 stands for Windows-1252."""
    file.seek(0)
    declared = _DECLARED.match(file.read(200))
    try:
        name = codecs.lookup(declared[1].decode()).name if declared else "ascii"
    except LookupError:
        name = "ascii"
    return "cp1252" if name.startswith("utf") or name in ("ascii", "iso8859-1") else name


def _sample(file: IO[bytes]) -> bytes:
    """The first block with an accent in it, ending on a whole character: the file may not fit in memory."""
    file.seek(0)
    while (block := file.read(BLOCK)) and block.isascii():
        pass
    while not block[-2:].isascii() and len(block) < 2 * BLOCK and (more := file.read(2)):
        block += more
    return block
