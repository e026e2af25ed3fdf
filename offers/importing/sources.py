"""Tell which source a file comes from when nobody has said, since ids are only unique within a source."""

from collections import Counter
from collections.abc import Sequence
from itertools import count
from pathlib import PurePath

from offers.models import Offer
from offers.reading import OfferRecord

# With this many ids in common and other offers behind them, a file of the same name is another source's.
CLASHES = 3


def infer_source(file_name: str, sample: Sequence[OfferRecord]) -> str:
    """The source that already holds these offers under these ids; otherwise the file's name."""
    texts = {record.id: record.text for record in sample}
    stored = Offer.objects.filter(external_id__in=texts).values_list("source", "external_id", "title", "text_hash")
    shared: Counter[str] = Counter()
    agreeing: Counter[str] = Counter()
    for source, identifier, title, text_hash in stored:
        text = texts[identifier]
        shared[source] += 1
        agreeing[source] += title == text.title if title else text_hash == text.digest()
    name = PurePath(file_name).stem[:90]
    known = [source for source in shared if source and 2 * agreeing[source] >= shared[source]]
    if known:
        return max(known, key=lambda source: (agreeing[source], source == name))
    names = (f"{name} ({number})" if number > 1 else name for number in count(1))
    return next(name for name in names if shared[name] < CLASHES or agreeing[name])
