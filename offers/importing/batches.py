"""One batch of a file's rows, stored in one transaction together with its counts."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from django.utils.translation import gettext as _

from offers.importing.storing import Change, Incoming, store_offers
from offers.importing.verdicts import Verdict, enter_verdicts, is_own_export, read_verdict
from offers.models import Import, ImportRow, Offer
from offers.models.bulk import insert_all
from offers.reading import OfferRecord, Rejection
from offers.reading.cells import plain_id
from ontology.catalogue import Catalogue
from romulus.background.models import Queue

COUNTS = ("created", "updated", "unchanged", "rejected", "validations", "warnings")
LISTED_CODES = 50


@dataclass
class _Entry:
    row: ImportRow
    incoming: Incoming
    verdict: Verdict
    offer: Offer | None = None
    change: Change = Change.UNCHANGED


class Batch:
    """Building it does the computing, so that `store` holds the database for as short a time as it can."""

    def __init__(self, upload: Import, records: Sequence[OfferRecord | Rejection], catalogue: Catalogue) -> None:
        self.upload, self.catalogue = upload, catalogue
        self.rows: list[ImportRow] = []
        self.entries: list[_Entry] = []
        for record in records:
            cells = record.row.cells
            row = ImportRow(upload_id=upload.pk, number=record.row.number, packed_cells=ImportRow.pack(cells))
            self.rows.append(row)
            if isinstance(record, Rejection):
                row.reason = record.reason
                continue
            source = plain_id(cells["source"])[:100] if is_own_export(cells) else upload.source
            verdict = read_verdict(record, catalogue) if upload.validated else Verdict(None)
            self.entries.append(_Entry(row, Incoming.of(source, record.id, record.text), verdict))

    def store(self, queue: str) -> None:
        upload = self.upload
        entries = self._without_clashes()
        incoming = [entry.incoming for entry in entries]
        stored = store_offers(
            incoming, origin=upload, urgent=upload.urgent, bulk=queue == Queue.BULK and not upload.urgent
        )
        for entry, (offer, change) in zip(entries, stored, strict=True):
            entry.offer, entry.change, entry.row.offer_id, entry.row.reason = (
                offer,
                change,
                offer.pk,
                entry.verdict.warning,
            )
        counts = Counter(rejected=len(self.rows) - len(entries), validations=self._validate(entries))
        counts.update(entry.change.value for entry in entries)
        counts["warnings"] = sum(bool(entry.row.reason) for entry in entries)
        insert_all(self.rows)
        for name in COUNTS:
            setattr(upload, name, getattr(upload, name) + counts[name])
        unknown = {code for entry in entries for code in entry.verdict.unknown}
        upload.unknown_codes = sorted(unknown.union(upload.unknown_codes))[:LISTED_CODES]
        upload.save(update_fields=[*COUNTS, "unknown_codes"])

    def _without_clashes(self) -> list[_Entry]:
        """Within a file an id has one text, the first: otherwise each import of it would flip between the two."""
        offers = Offer.objects.filter(external_id__in=[entry.incoming.external_id for entry in self.entries])
        known = {pk: offer for pk, *offer in offers.values_list("pk", "source", "external_id", "text_hash")}
        # The import is picked out here: asked to, the database might walk all its rows so far.
        earlier = ImportRow.objects.filter(offer__in=known).values_list("upload", "number", "offer")
        firsts = {
            (known[offer][0], known[offer][1]): (number, known[offer][2])
            for upload, number, offer in sorted(earlier, reverse=True)
            if upload == self.upload.pk
        }
        kept = []
        for entry in self.entries:
            number, text_hash = firsts.setdefault(entry.incoming.key, (entry.row.number, entry.incoming.text_hash))
            if text_hash != entry.incoming.text_hash:
                entry.row.reason = _("Row %(number)d has the same id and another text.") % {"number": number}
                continue
            if number != entry.row.number:
                entry.verdict = Verdict(None)
            kept.append(entry)
        return kept

    def _validate(self, entries: list[_Entry]) -> int:
        entries = [entry for entry in entries if entry.verdict.codes is not None]
        if not entries:
            return 0
        judged = [(entry.offer, entry.incoming.text, entry.verdict) for entry in entries if entry.offer]
        decided, overruled = enter_verdicts(judged, self.upload, self.catalogue)
        for entry in entries:
            if entry.row.offer_id in overruled:
                entry.row.reason = _("Its code was left out: a person has decided otherwise here.")
            elif entry.row.offer_id in decided and entry.change == Change.UNCHANGED:
                entry.change = Change.UPDATED
        return len(decided)
