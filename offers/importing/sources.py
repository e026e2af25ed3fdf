"""Before a file goes in: which source it comes from, since ids are only unique within one, and what it will change."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, field
from itertools import count, islice
from pathlib import PurePath
from typing import NamedTuple

from django.db.models import Q

from offers.importing.batches import source_of
from offers.models import Change, Import, Offer
from offers.reading import OfferFile, OfferRecord
from offers.reading.cells import plain_id, printable
from ranking.words import words
from romulus.tables import Row

SAMPLE_ROWS = 5000
SAMPLE_CHARACTERS = 4_000_000
# Two files with row numbers for ids may agree on a title or two by chance, but not on this many different ones.
CONVINCING = 3
SOURCE_COLUMN = "romulus_source"  # in the download of rejected rows
REJECTED_SUFFIX = "-rejected"


class Sample(NamedTuple):
    offers: list[OfferRecord]
    rejected: int
    whole: bool  # the file has no more rows

    @property
    def size(self) -> int:
        return len(self.offers) + self.rejected


def first_records(offer_file: OfferFile) -> Sample:
    """As much of a file as can be read while someone waits."""
    offers: list[OfferRecord] = []
    rejected = characters = 0
    for row in offer_file.table:
        if len(offers) + rejected == SAMPLE_ROWS or characters > SAMPLE_CHARACTERS:
            return Sample(offers, rejected, False)
        characters += sum(map(len, row.cells.values()))
        if isinstance(record := offer_file.read(row), OfferRecord):
            offers.append(record)
        else:
            rejected += 1
    return Sample(offers, rejected, True)


def source_name(typed: str) -> str:
    return " ".join(printable(typed).split())[:100]


def named_source(rows: Iterable[Row]) -> str:
    return next(filter(None, (plain_id(row.cells.get(SOURCE_COLUMN, "")) for row in rows)), "")[:100]


def source_for(upload: Import, sample: Sequence[OfferRecord], reopen: Callable[[], OfferFile] | None = None) -> str:
    """That of the import whose rejected rows these are, or of the same file; else as the offers suggest."""
    if named := named_source(record.row for record in sample):
        return named
    if earlier := same_file(upload) or _mended(upload.name):
        return earlier.source
    own = Import.objects.filter(created_by=upload.created_by_id).values_list("source", flat=True).distinct()
    return infer_source(upload.name, sample, set(own), reopen)


def same_file(upload: Import) -> Import | None:
    """The latest import of these very bytes. Those that the first release made have only a name and a size."""
    same = Q(checksum=upload.checksum) | Q(checksum="", name=upload.name)
    done = Import.objects.filter(same, size=upload.size, status=Import.Status.DONE).exclude(source="")
    return done.exclude(pk=upload.pk).order_by("pk").last()


def infer_source(
    file_name: str,
    sample: Sequence[OfferRecord],
    own: Collection[str] | None = None,
    reopen: Callable[[], OfferFile] | None = None,
) -> str:
    """The source that clearly holds these offers under these ids; otherwise one named after the file.

    A name is weak evidence: it only counts for a source in `own`, which this person feeds, and if no ids clash.
    `reopen` gives the whole file, for the ids below the sample.
    """
    evidence, rows = _compare(sample)
    name = PurePath(file_name).stem[:90]
    if known := [source for source, found in evidence.items() if source and found.is_strong(rows)]:
        return max(known, key=lambda source: (len(evidence[source].agreeing), source == name))
    for source in (f"{name} ({number})" if number > 1 else name for number in count(1)):
        if not Offer.objects.filter(source=source).exists() and not Import.objects.filter(source=source).exists():
            break
        if own is None or source in own:
            if reopen:
                evidence, rows = _compare(record for record in reopen() if isinstance(record, OfferRecord))
                reopen = None
            if evidence[source].allows(rows):
                break
    return source


def forecast(sample: Sample, source: str) -> Counter[str]:
    """What these rows would do if they went in now: how many of each Change, and how many "rejected"."""
    stored = {(row[0], row[1]): row[3] for row in _stored({record.id for record in sample.offers})}
    counts = Counter(rejected=sample.rejected)
    seen: dict[tuple[str, str], str] = {}
    for record in sample.offers:
        key, text_hash = (source_of(record, source), record.id), record.text.digest()
        if key in seen:
            counts[Change.UNCHANGED if seen[key] == text_hash else "rejected"] += 1
        elif key in stored:
            counts[Change.UNCHANGED if stored[key] == text_hash else Change.UPDATED] += 1
        else:
            counts[Change.CREATED] += 1
        seen.setdefault(key, text_hash)
    return counts


@dataclass
class _Evidence:
    """How the offers of a source compare with the rows that have their ids."""

    shared: int = 0
    identical: int = 0
    other_jobs: int = 0  # with no word of the title in common
    agreeing: list[str] = field(default_factory=list)  # on the title at least

    @property
    def mostly_agrees(self) -> bool:
        return 2 * len(self.agreeing) >= self.shared

    def is_strong(self, rows: int) -> bool:
        is_copy = self.identical == self.shared and 2 * self.shared >= rows
        return is_copy or (self.mostly_agrees and len(set(self.agreeing)) >= CONVINCING)

    def allows(self, rows: int) -> bool:
        """An offer or two may be retitled, or replaced by a file that holds nothing else."""
        return self.mostly_agrees or (self.shared < CONVINCING and (not self.other_jobs or self.shared == rows))


def _compare(records: Iterable[OfferRecord]) -> tuple[defaultdict[str, _Evidence], int]:
    """The evidence by source, and the number of ids."""
    evidence: defaultdict[str, _Evidence] = defaultdict(_Evidence)
    rows, briefs = 0, ((record.id, (record.text.title, record.text.digest())) for record in records)
    while texts := dict(reversed(list(islice(briefs, SAMPLE_ROWS)))):
        rows += len(texts)
        for source, identifier, title, text_hash in _stored(texts):
            found, (new_title, new_hash) = evidence[source], texts[identifier]
            identical = text_hash == new_hash
            found.shared += 1
            found.identical += identical
            if identical or (title and title == new_title):
                found.agreeing.append(text_hash if identical else title)
            else:
                found.other_jobs += {word for word in words(title) if len(word) > 3}.isdisjoint(words(new_title))
    return evidence, rows


def _stored(ids: Iterable[str]) -> Iterable[tuple[str, str, str, str]]:
    return Offer.objects.filter(external_id__in=list(ids)).values_list("source", "external_id", "title", "text_hash")


def _mended(file_name: str) -> Import | None:
    """The import that a download of rejected rows is named after, should its added columns have been removed."""
    stem, suffix, _ = PurePath(file_name).stem.rpartition(REJECTED_SUFFIX)
    earlier = Import.objects.filter(name__startswith=stem, rejected__gt=0).exclude(source="").order_by("-pk")
    return next((upload for upload in earlier if PurePath(upload.name).stem == stem), None) if suffix else None
