"""Fetches a ROME export."""

import http.client
import tempfile
import time
import urllib.request
from pathlib import Path

from ontology.export import read_export
from ontology.records import EditionRecord
from romulus.errors import UserError

SILENCE_SECONDS = 5
TOTAL_SECONDS = 120
MAX_BYTES = 200 * 2**20  # the export is about 4.5 MB


def download_export(url: str, level: str) -> EditionRecord:
    deadline = time.monotonic() + TOTAL_SECONDS
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "export.zip")
        try:
            with urllib.request.urlopen(url, timeout=SILENCE_SECONDS) as response, path.open("wb") as file:
                while chunk := response.read1(2**16):
                    file.write(chunk)
                    if file.tell() > MAX_BYTES or time.monotonic() > deadline:
                        raise UserError(f"{url} is over the limit of {MAX_BYTES >> 20} MB or {TOTAL_SECONDS} seconds.")
        except (OSError, ValueError, http.client.HTTPException) as error:
            raise UserError(f"Could not download {url}: {getattr(error, 'reason', error)}.") from error
        try:
            return read_export(path, level)
        except UserError as error:
            raise UserError(str(error).replace(str(path), f"The answer from {url}")) from error
