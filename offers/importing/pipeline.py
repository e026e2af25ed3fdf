"""The background run of an import: read the file through once, then store it batch by batch."""

from collections.abc import Iterator
from itertools import islice
from typing import IO

from django.db import transaction
from django.dispatch import Signal
from django.utils import translation

from offers.importing.batches import Batch
from offers.importing.sources import infer_source
from offers.importing.uploads import stored_file
from offers.importing.verdicts import holds_answers
from offers.models import FileChunk, Import
from offers.reading import OfferFile, OfferRecord
from offers.reading.cells import printable
from ontology.catalogue import active_catalogue
from romulus.background.models import Run
from romulus.tables import Row

BATCH_ROWS = 500
BATCH_CHARACTERS = 8_000_000

batch_stored = Signal()  # with `upload`, for a command that shows the progress of its own process


def run_import(run: Run) -> None:
    upload = Import.objects.filter(pk=run.params["import"], status=Import.Status.RUNNING).first()
    if upload is None:
        return
    if upload.total is None or upload.rows_done < upload.total:
        with translation.override(upload.language), stored_file(upload) as file:
            total = upload.total or _survey(upload, file)
            offer_file = OfferFile(file, upload.chosen_columns)
            # The counts are written with each batch, so they say where an interrupted run takes up again.
            for rows in _batches(islice(offer_file.table, upload.rows_done, None)):
                batch = Batch(upload, [offer_file.read(row) for row in rows], active_catalogue())
                with transaction.atomic():
                    run.report((upload.rows_done + len(rows)) / total)
                    batch.store(run.queue)
                batch_stored.send(Import, upload=upload)
    _end(upload.pk, Import.Status.DONE)


def fail_import(run: Run) -> None:
    _end(run.params["import"], Import.Status.FAILED, printable(run.error))


def _survey(upload: Import, file: IO[bytes]) -> int:
    """Count the rows. A file that is damaged or past a limit is thus refused whole, before any offer goes in."""
    offer_file = OfferFile(file, upload.chosen_columns)
    table = offer_file.table
    sample = [record for record in map(offer_file.read, table.sample) if isinstance(record, OfferRecord)]
    upload.total = sum(1 for _row in table)
    offer_file.choose(upload.chosen_columns)
    upload.mapping, upload.columns, upload.notes = offer_file.mapping, table.columns, table.notes
    upload.source = upload.source or infer_source(upload.name, sample)
    # An export of Γ says itself which of its rows are a fair sample.
    upload.representative &= not holds_answers(table.columns)
    upload.save(update_fields=["total", "mapping", "columns", "notes", "source", "representative"])
    return upload.total


def _batches(rows: Iterator[Row]) -> Iterator[list[Row]]:
    batch, characters = [], 0
    for row in rows:
        batch.append(row)
        characters += sum(map(len, row.cells.values()))
        if len(batch) == BATCH_ROWS or characters > BATCH_CHARACTERS:
            yield batch
            batch, characters = [], 0
    if batch:
        yield batch


def _end(import_id: int, status: Import.Status, error: str = "") -> None:
    for pk in list(FileChunk.objects.filter(upload=import_id).values_list("pk", flat=True)):
        FileChunk.objects.filter(pk=pk).delete()
    Import.objects.filter(pk=import_id, status=Import.Status.RUNNING).update(status=status, error=error)
