"""Text to plain words: no markup, capital, accent or grammatical gender."""

import codecs
import html
import re
import unicodedata

_TAG = re.compile(r"</?[a-zA-Z!][^<>]{0,500}>")
_LONGEST_WORD = 40
_SOFT_HYPHEN = b"\xad"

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
    letter = unicodedata.normalize("NFD", bytes([byte]).decode("cp1252", "replace"))[0].lower()
    return ord(letter if letter.isascii() and letter.isalnum() else " ")


# Translating bytes is some twenty times faster than a regular expression, and cp1252 holds every French letter.
_PLAIN_BYTES = bytes(map(_plain_byte, range(256)))


def _simplify(error: UnicodeError) -> tuple[bytes, int]:
    """Ligatures, fancy letters, detached accents and invisible marks. Only these pay for Unicode's slow tables."""
    assert isinstance(error, UnicodeEncodeError)
    decomposed = unicodedata.normalize("NFKD", error.object[error.start : error.end])
    visible = (letter for letter in decomposed if unicodedata.category(letter) not in ("Mn", "Cf"))
    return "".join(visible).encode("ascii", "replace"), error.end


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
    text = strip_markup(text).replace("œ", "oe").replace("Œ", "oe")
    return text.encode("cp1252", "romulus.simplify").translate(_PLAIN_BYTES, _SOFT_HYPHEN)


def is_wordlike(word: str) -> bool:
    """Tell words ("3d" is one) from initials, numbers and references."""
    return 1 < len(word) <= _LONGEST_WORD and (word.isalpha() or (word.isalnum() and sum(map(str.isdigit, word)) == 1))


def neutral(word: str) -> str:
    """Give one form to a word's genders and numbers: vendeuses and vendeur give vendeur, chargée and chargé charg."""
    if len(word) > 5 and word.endswith("aux") and not word.endswith("eaux"):
        return word[:-2] + "l"
    if len(word) > 3 and word.endswith(("s", "eaux")) and not word.endswith("ss"):
        word = word[:-1]
    if len(word) > 3:
        for feminine, masculine in _FEMININE_ENDINGS:
            if word.endswith(feminine):
                shorter = word.removesuffix(feminine) + masculine
                return shorter if len(shorter) > 2 else word
    return word


def fold(text: str) -> str:
    """Spell a text for searching, whatever its capitals, accents, punctuation and genders."""
    return " ".join(map(neutral, words(text)))
