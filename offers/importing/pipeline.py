"""The background run of an import: read the file through once, then store it batch by batch."""

from collections.abc import Iterator
from functools import partial
from itertools import islice
from typing import IO

from django.db import transaction
from django.dispatch import Signal
from django.utils import translation

from offers.deletion import delete_import
from offers.importing.batches import COUNTS, Batch
from offers.importing.sources import first_records, source_for
from offers.importing.uploads import stored_file
from offers.importing.verdicts import holds_answers
from offers.models import FileChunk, Import
from offers.models.bulk import retrying
from offers.reading import OfferFile
from offers.reading.cells import printable
from ontology.catalogue import active_catalogue
from romulus.background.models import Run
from romulus.errors import UserError
from romulus.tables import Row

BATCH_ROWS = 500
BATCH_CHARACTERS = 8_000_000

batch_stored = Signal()  # with `upload`, for a command that shows the progress of its own process


def run_import(run: Run) -> None:
    running = Import.objects.filter(pk=run.params["import"], status=Import.Status.RUNNING)
    if not (upload := running.first()):
        return
    try:
        if upload.total is None or upload.rows_done < upload.total:
            with translation.override(upload.language), stored_file(upload) as file:
                _import(upload, file, run)
    except (Import.DoesNotExist, FileChunk.DoesNotExist):
        return  # it is being deleted
    except UserError:
        _discard_file(upload)  # the file is at fault, so trying again would not help
        raise
    _discard_file(upload)
    with transaction.atomic():
        # A file that gave no offer replaces nothing.
        if running.update(status=Import.Status.DONE) and upload.rejected < upload.rows_done:
            for replaced in Import.objects.filter(pk=upload.replaces_id or 0):
                delete_import(replaced, upload.created_by)


def fail_import(run: Run) -> None:
    running = Import.objects.filter(pk=run.params["import"], status=Import.Status.RUNNING)
    running.update(status=Import.Status.FAILED, error=printable(run.error))


def _import(upload: Import, file: IO[bytes], run: Run) -> None:
    total = upload.total or _scan(upload, file)
    offer_file = _open(upload, file)
    # The counts are written with each batch, so they say where an interrupted run takes up again.
    for rows in _batches(islice(offer_file.table, upload.rows_done, None)):
        batch = Batch(upload, [offer_file.read(row) for row in rows], active_catalogue())
        retrying(partial(_store, batch, run, (upload.rows_done + len(rows)) / total))
        batch_stored.send(Import, upload=upload)


def _open(upload: Import, file: IO[bytes]) -> OfferFile:
    return OfferFile(file, upload.chosen_columns, header_row=upload.header_row, date_order=upload.date_order)


def _store(batch: Batch, run: Run, progress: float) -> None:
    # Locked first, as a deletion does: that one then waits for this batch, and the next batch finds nothing.
    running = Import.objects.select_for_update(no_key=True).filter(status=Import.Status.RUNNING)
    batch.upload.refresh_from_db(fields=[*COUNTS, "unknown_codes"], from_queryset=running)
    run.report(progress)
    batch.store(run.queue)


def _scan(upload: Import, file: IO[bytes]) -> int:
    """Count the rows. A file that is damaged or past a limit is thus refused whole, before any offer goes in."""
    reopen = partial(_open, upload, file)
    upload.source = upload.source or source_for(upload, first_records(reopen()).offers, reopen)
    offer_file = reopen()
    table = offer_file.table
    upload.total = offer_file.scan()
    upload.mapping, upload.columns, upload.date_order = offer_file.mapping, table.columns, offer_file.dates.order
    upload.notes = [printable(note) for note in offer_file.notes + offer_file.dates.notes()]
    # An export of Γ says itself which of its rows are a fair sample.
    upload.representative &= not holds_answers(table.columns)
    found = ("total", "mapping", "columns", "notes", "source", "representative", "date_order")
    Import.objects.filter(pk=upload.pk).update(**{name: getattr(upload, name) for name in found})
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


def _discard_file(upload: Import) -> None:
    for pk in list(upload.chunks.values_list("pk", flat=True)):
        FileChunk.objects.filter(pk=pk).delete()
