"""Words that say nothing of an occupation, spelled as `ranking.words.words` gives them."""

_FRENCH = """
    afin ai ainsi alors au aupres aura aurez aussi autre autres aux avec avez avoir avons ayant ca car ce ceci cela
    celle celles celui ces cet cette ceux chaque chez comme dans de depuis des donc dont du elle elles en entre es est
    et etant ete etc etes etre eux il ils je la le les leur leurs lors lui ma mais me meme mes moi mon ne ni nos notre
    nous on ont ou par pas peut peuvent plus pour qu quand que quel quelle qui sa sans se sein selon sera serez ses si
    soit sommes sont sur ta tant te tes toi ton tous tout toute toutes tres tu un une vers via vos votre vous
"""

# What is left of "vendeur(se)", "animateur·trice" or "H/F" once punctuation has split them.
_GENDER_MARKS = "ere eres eur euse euses fe ffe fh hf hfx iere ienne ive nb nes rice rices sse trice trices ve ves"

_ENGLISH = """
    all an and any are as at be but by for from has have in into is it its not of on or our than that the their these
    this to was we were which who will with you your
"""

STOP_WORDS = {
    "french": frozenset(f"{_FRENCH} {_GENDER_MARKS}".split()),
    "english": frozenset(_ENGLISH.split()),
}
