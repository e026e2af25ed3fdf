"""Text to plain words: no markup, capital, accent or grammatical gender."""

import codecs
import html
import re
import unicodedata
from functools import lru_cache

_TAG = re.compile(r"</?[a-zA-Z!][^<>]{0,500}>")
_LONGEST_WORD = 40
_SOFT_HYPHEN = b"\xad"
_RESPELLED = {"œ": "oe", "Œ": "oe", "™": " "}

# Tried in order on a word without accents or plural. A bare final "e" goes last, so "chargé" meets "chargée".
_FEMININE_ENDINGS = (
    ("trice", "teur"),
    ("drice", "deur"),
    ("euse", "eur"),
    ("ienne", "ien"),
    ("eenne", "een"),
    ("onne", "on"),
    ("elle", "el"),
    ("effe", "ef"),
    ("ive", "if"),
    ("hotesse", "hot"),
    ("maitresse", "maitr"),
    ("ee", ""),
    ("e", ""),
)


def _plain_byte(byte: int) -> int:
    letter = unicodedata.normalize("NFD", chr(byte))[0].lower()
    return ord(letter if letter.isascii() and letter.isalnum() else " ")


# Translating bytes is some twenty times faster than a regular expression, and Latin-1 is the quickest to encode.
_PLAIN_BYTES = bytes(map(_plain_byte, range(256)))


def _simplify(error: UnicodeError) -> tuple[bytes, int]:
    """Ligatures, fancy letters, detached accents and invisible marks. Only these pay for Unicode's slow tables."""
    assert isinstance(error, UnicodeEncodeError)
    return b"".join(map(_simplified, error.object[error.start : error.end])), error.end


@lru_cache(maxsize=4096)
def _simplified(character: str) -> bytes:
    decomposed = unicodedata.normalize("NFKD", _RESPELLED.get(character, character))
    visible = (letter for letter in decomposed if unicodedata.category(letter) not in ("Mn", "Cf"))
    return "".join(visible).encode("ascii", "replace")


codecs.register_error("romulus.simplify", _simplify)


def strip_markup(text: str) -> str:
    """Drop HTML tags and decode entities."""
    text = html.unescape(text)
    return _TAG.sub(" ", text) if "<" in text else text


def words(text: str) -> list[str]:
    """Split into lower-case ASCII words: "Chef d'Œuvre" gives chef, d, oeuvre."""
    return plain_bytes(text).decode("ascii").split()


def plain_bytes(text: str) -> bytes:
    """The same words, between spaces."""
    text = strip_markup(text).replace("’", " ")  # too frequent for the error handler
    return text.encode("latin-1", "romulus.simplify").translate(_PLAIN_BYTES, _SOFT_HYPHEN)


def is_wordlike(word: str) -> bool:
    """Tell words ("3d" is one) from initials, numbers and references."""
    return 1 < len(word) <= _LONGEST_WORD and (word.isalpha() or (word.isalnum() and sum(map(str.isdigit, word)) == 1))


def neutral(word: str) -> str:
    """Give one form to a word's genders and numbers: vendeuses and vendeur give vendeur, chargée and chargé charg."""
    if len(word) > 5 and word.endswith("aux") and not word.endswith("eaux"):
        return word[:-2] + "l"
    if len(word) > 3 and word.endswith(("s", "eaux")) and not word.endswith("ss"):
        word = word[:-1]
    if len(word) > 3 and word.endswith("e"):  # as every feminine ending does
        for feminine, masculine in _FEMININE_ENDINGS:
            if word.endswith(feminine):
                shorter = word.removesuffix(feminine) + masculine
                return shorter if len(shorter) > 2 else word
    return word


def fold(text: str) -> str:
    """Spell a text for searching, whatever its capitals, accents, punctuation and genders."""
    return " ".join(map(neutral, words(text)))
