"""Turn a file's bytes into a stream of text."""

import io
from collections.abc import Iterator
from typing import IO

import charset_normalizer
from django.utils.translation import gettext as _

from romulus.errors import UserError
from romulus.tables import limits

BLOCK = 1 << 18


class Text(io.TextIOWrapper):
    """A file's text, which can be read again from the top. The file stays its opener's to close."""

    def __init__(self, file: IO[bytes]) -> None:
        matches = charset_normalizer.from_bytes(_sample(file), cp_isolation=["utf_8", "utf_16", "cp1252"])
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


def _sample(file: IO[bytes]) -> bytes:
    """The first block with an accent in it, ending on a whole character: the file may not fit in memory."""
    file.seek(0)
    while (block := file.read(BLOCK)) and block.isascii():
        pass
    while not block[-2:].isascii() and len(block) < 2 * BLOCK and (more := file.read(2)):
        block += more
    return block
