"""One batch of rows, from a file or posted, stored in one transaction together with its import's counts."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from typing import NamedTuple

from django.contrib.auth.models import User
from django.db.models import F
from django.utils import timezone
from django.utils.translation import gettext as _

from offers.importing.storing import Incoming, Stored, namesakes, store_offers
from offers.importing.verdicts import Verdict, enter_verdicts, is_own_export, read_verdict
from offers.models import Change, Import, ImportRow, Offer, RowContent
from offers.models.bulk import Among, insert_rows, retrying
from offers.models.texts import content_digest, pack_cells, store_once
from offers.reading import OfferRecord, Rejection
from offers.reading.cells import plain_id
from offers.records import OFFER_FIELDS, OfferText
from ontology.catalogue import Catalogue, active_catalogue
from romulus.background.models import Queue

COUNTS = ("created", "updated", "unchanged", "rejected", "validations", "warnings")
LISTED_CODES = 50
POSTED_COLUMNS = ("id", "source", *OFFER_FIELDS)


class _Line(NamedTuple):
    """A row that is ready to be stored."""

    number: int
    cells: dict[str, str]
    packed: bytes
    incoming: Incoming | None  # None: rejected, for `reason`
    verdict: Verdict = Verdict(None)
    reason: str = ""

    @classmethod
    def accepted(cls, number: int, cells: dict[str, str], incoming: Incoming, verdict: Verdict) -> "_Line":
        return cls(number, cells, pack_cells(cells, incoming.text), incoming, verdict)

    @classmethod
    def rejected(cls, number: int, cells: dict[str, str], reason: str) -> "_Line":
        return cls(number, cells, pack_cells(cells), None, reason=reason)


@dataclass
class _NewRow:
    """The columns of an ImportRow, which is ten times slower to build."""

    upload_id: int
    number: int
    reason: str
    content_id: int | None = None
    offer_id: int | None = None
    change: str = ""
    urgent: bool = False
    posted_on: date | None = None
    decision_id: int | None = None


class Batch:
    """Building it does the computing, so that `store` holds the database for as short a time as it can."""

    def __init__(self, upload: Import, records: Sequence[OfferRecord | Rejection], catalogue: Catalogue) -> None:
        self.upload, self.catalogue = upload, catalogue
        read = [record for record in records if isinstance(record, OfferRecord)]
        incoming = iter(Incoming.of_all([(source_of(r, upload.source), r.id, r.text, r.posted_on) for r in read]))
        self.lines = [self._line(record, incoming) for record in records]

    def store(self, queue: str) -> None:
        upload = self.upload
        bulk = queue == Queue.BULK and not upload.urgent
        _store(upload, self._without_clashes(), self.catalogue, urgent=upload.urgent, bulk=bulk)

    def _line(self, record: OfferRecord | Rejection, incoming: Iterator[Incoming]) -> _Line:
        number, cells = record.row.number, record.row.cells
        if isinstance(record, Rejection):
            return _Line.rejected(number, cells, record.reason)
        verdict = read_verdict(record, self.catalogue) if self.upload.validated else Verdict(None)
        return _Line.accepted(number, cells, next(incoming), verdict)

    def _without_clashes(self) -> list[_Line]:
        """Within a file an id has one text, the first: otherwise each import of it would flip between the two."""
        offers = namesakes([line.incoming for line in self.lines if line.incoming])
        known = {pk: (source, own_id) for pk, source, own_id in offers.values_list("pk", "source", "external_id")}
        # The sum hides the import's index, along which the database might walk all its rows so far.
        rows = ImportRow.objects.alias(of=F("upload") + 0).filter(Among("offer", known), of=self.upload.pk)
        earlier = sorted(rows.values_list("number", "offer", "content__body__digest"), reverse=True)
        firsts = {known[offer]: (number, digest.hex) for number, offer, digest in earlier}
        kept = []
        for line in self.lines:
            if line.incoming:
                number, text_hash = firsts.setdefault(line.incoming.key, (line.number, line.incoming.text_hash))
                if text_hash != line.incoming.text_hash:
                    reason = _("Row %(number)d has the same id and another text.") % {"number": number}
                    line = _Line.rejected(line.number, line.cells, reason)
                elif number != line.number:
                    line = line._replace(verdict=Verdict(None))
            kept.append(line)
        return kept


def source_of(record: OfferRecord, default: str) -> str:
    cells = record.row.cells
    return plain_id(cells["source"])[:100] if is_own_export(cells) else default


def store_posted(
    batch: Sequence[Incoming], user: User, *, urgent: bool = False, verdicts: Sequence[Verdict] = ()
) -> list[Stored]:
    """Offers that come in no file are rows too, of one import per person and day. `verdicts` go with them in order."""
    firsts: dict[tuple[str, str], Incoming] = {}
    lines = []
    for position, entry in enumerate(batch):
        first = firsts.setdefault(entry.key, entry)
        cells = dict(zip(POSTED_COLUMNS, (first.external_id, first.source, *first.text), strict=True))
        verdict = verdicts[position] if verdicts and first is entry else Verdict(None)
        lines.append(_Line.accepted(position + 1, cells, first, verdict))
    validated = any(line.verdict.codes is not None for line in lines)
    today = {"name": f"API {timezone.localdate()}", "created_by": user, "size": 0, "validated": validated}

    def store() -> list[Stored]:
        upload = Import.objects.select_for_update(no_key=True).filter(**today, status=Import.Status.DONE).first()
        upload = upload or Import.objects.create(**today, total=0, columns=POSTED_COLUMNS, representative=not validated)
        numbered = [line._replace(number=line.number + upload.rows_done) for line in lines]
        Import.objects.filter(pk=upload.pk).update(total=F("total") + len(lines))
        return _store(upload, numbered, active_catalogue(), urgent=urgent, bulk=False)

    return retrying(store)


def _store(upload: Import, lines: Sequence[_Line], catalogue: Catalogue, *, urgent: bool, bulk: bool) -> list[Stored]:
    """One outcome per accepted line. The caller has locked the import."""
    accepted = [(line, line.incoming) for line in lines if line.incoming]
    stored = store_offers([incoming for _line, incoming in accepted], origin=upload, urgent=urgent, bulk=bulk)
    judged: list[tuple[Offer, OfferText, Verdict]] = [
        (outcome.offer, incoming.text, line.verdict)
        for (line, incoming), outcome in zip(accepted, stored, strict=True)
        if line.verdict.codes is not None
    ]
    decided, overruled = enter_verdicts(judged, upload, catalogue) if judged else (set(), set())
    rows = {line.number: _NewRow(upload.pk, line.number, line.reason) for line in lines}
    text_ids, outcomes = {}, []
    for (line, incoming), (offer, change) in zip(accepted, stored, strict=True):
        row = rows[line.number]
        row.offer_id, row.change, row.reason = offer.pk, change, line.verdict.warning
        row.urgent, row.posted_on, text_ids[line.number] = urgent, incoming.posted_on, offer.body_id
        if line.verdict.codes is not None:
            if offer.pk in overruled:
                row.reason = _("Its code was left out: a person has decided otherwise here.")
            elif offer.answer and offer.answer.offer_id == offer.pk and not offer.answer.by_person:
                row.decision_id = offer.decision_id
            if offer.pk in decided and change == Change.UNCHANGED:
                row.change = Change.UPDATED
        outcomes.append(Stored(offer, Change(row.change)))
    _store_rows(rows, lines, text_ids)
    counts = Counter(row.change or "rejected" for row in rows.values())
    counts.update(validations=len(decided), warnings=sum(bool(row.change and row.reason) for row in rows.values()))
    for name in COUNTS:
        setattr(upload, name, getattr(upload, name) + counts[name])
    unknown = {code for line in lines for code in line.verdict.unknown}
    upload.unknown_codes = sorted(unknown.union(upload.unknown_codes))[:LISTED_CODES]
    upload.save(update_fields=[*COUNTS, "unknown_codes"])
    return outcomes


def _store_rows(rows: dict[int, _NewRow], lines: Sequence[_Line], text_ids: dict[int, int | None]) -> None:
    fields = [{"body_id": text_ids.get(line.number), "packed_cells": line.packed} for line in lines]
    digests = [content_digest(**content) for content in fields]  # type: ignore[arg-type]
    ids = store_once(RowContent, digests, dict(zip(digests, fields, strict=True)).__getitem__)
    for line, digest in zip(lines, digests, strict=True):
        rows[line.number].content_id = ids[digest]
    insert_rows(ImportRow, [vars(row) for row in rows.values()])
