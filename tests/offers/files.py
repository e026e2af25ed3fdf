"""Shortcuts to hand files in."""

import io

from offers.importing.uploads import import_file
from romulus.tables import table_chunks
from tests.factories import JOBS, finish_runs

BAKER, MASON, NURSE = JOBS["D1102"], JOBS["F1703"], JOBS["J1506"]


def row(identifier, text, **cells):
    return {"id": identifier, "title": text.title, "description": text.description} | cells


def as_csv(rows):
    return b"".join(table_chunks("csv", list(rows[0]), rows))


def imported(content, name="offres.csv", **options):
    upload = import_file(io.BytesIO(content if isinstance(content, bytes) else as_csv(content)), name, **options)
    finish_runs()
    upload.refresh_from_db()
    return upload


def counts(upload):
    assert upload.rows_done == upload.total == upload.rows.count()
    return upload.created, upload.updated, upload.unchanged, upload.rejected
