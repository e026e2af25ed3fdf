"""Turn a cell as it was saved into plain text, an id or ROME codes."""

import html
import re
import unicodedata

from selectolax.lexbor import LexborHTMLParser

from romulus.tables.text import mend_accents

_BLOCKS = "p|div|br|hr|ul|ol|li|dl|dt|dd|h[1-6]|table|tr|section|article|blockquote|header|footer|pre"
_INLINE = "a|b|i|u|em|strong|span|font|img|sup|sub|small|td|th|script|style|html|body|iframe|svg|o:p"
# Only known tags make a cell HTML: "<2 ans" and "List<String>" are text.
_TAG = re.compile(rf"<(?:/?(?:{_BLOCKS}|{_INLINE})(?:\s[^<>]*)?/?>|!--)", re.IGNORECASE)
_LIST_ITEM = re.compile(r"<li(?:\s[^<>]*)?>(?:\s*<p(?:\s[^<>]*)?>)?", re.IGNORECASE)
_BREAK = re.compile(rf"(?=<(?!/li|li)/?(?:{_BLOCKS})[\s/>])", re.IGNORECASE)
_TABLE_CELL = re.compile(r"(?=<t[dh][\s>])", re.IGNORECASE)
_ENTITY = re.compile(r"&#?\w{1,10};")
# PostgreSQL stores neither NUL nor half of a surrogate pair.
_UNPRINTABLE = re.compile(r"[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\u200b\ufeff\ufffe\uffff\ud800-\udfff]")
_BLANK_LINES = re.compile(r"\n\n\n+")
_PLACEHOLDERS = {"na", "n/a", "#n/a", "nan", "null", "none", "\\n", "#ref!", "#value!", "#valeur!", "#name?", "#nom?"}
_CODE = re.compile(r"\b[A-Z] ?\d{4}\b|\b[A-Z]*\d\w*")
# Feeds escape their HTML once or twice over.
ESCAPING_DEPTH = 4


def printable(text: str) -> str:
    return _UNPRINTABLE.sub("", text)


def plain_text(cell: str) -> str:
    """Keep the words and the line breaks; mend garbled accents; drop markup, control characters and runs of spaces."""
    text = _mended(cell)
    for _ in range(ESCAPING_DEPTH):
        if "<" in text and _TAG.search(text):
            text = _mended(_html_text(text))
        elif "&" in text and (unescaped := _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)) != text:
            text = _mended(unescaped)
        else:
            break
    text = "\n".join(map(_single_spaced, text.splitlines()))
    text = unicodedata.normalize("NFC", _BLANK_LINES.sub("\n\n", text).strip())
    return "" if _is_placeholder(text) else text


def plain_id(cell: str) -> str:
    """Ids are text, so leading zeros survive; only the ".0" that data frames add to numbers goes."""
    identifier = " ".join(printable(cell).split())
    return "" if _is_placeholder(identifier) else re.sub(r"^(\d+)\.0$", r"\1", identifier)


def rome_codes(cell: str) -> list[str]:
    """The codes in "d1102; D1104 - Pâtisserie". What is no code is returned too, for the caller to report."""
    text = plain_id(cell).upper()
    return [code.replace(" ", "") for code in _CODE.findall(text)] or ([text] if re.search(r"\w", text) else [])


def _mended(text: str) -> str:
    # In this order, since half of a garbled letter may be a control character.
    return printable(mend_accents(text))


def _single_spaced(line: str) -> str:
    # No other blank than the space is printable, and most lines need not be cut into words.
    return line.strip() if line.isprintable() and "  " not in line else " ".join(line.split())


def _is_placeholder(text: str) -> bool:
    return len(text) < 9 and text.lower() in _PLACEHOLDERS


def _html_text(markup: str) -> str:
    page = LexborHTMLParser(_TABLE_CELL.sub(" ", _BREAK.sub("\n", _LIST_ITEM.sub("\n- ", markup))))
    page.strip_tags(["script", "style"])
    return page.body.text() if page.body else ""
