"""Fetches a ROME export."""

import http.client
import socket
import tempfile
import time
import urllib.request
from collections.abc import Callable
from pathlib import Path
from urllib.error import HTTPError

from ontology.export import read_export
from ontology.records import EditionRecord
from romulus.errors import UserError

SILENCE_SECONDS = 60
TOTAL_SECONDS = 600
PAUSES = (1, 3)  # seconds before each new attempt
MAX_BYTES = 200 * 2**20  # the export is about 4.5 MB


def download_export(url: str, level: str, say: Callable[[str], None] = lambda message: None) -> EditionRecord:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "export.zip")
        for pause in (*PAUSES, None):
            try:
                _fetch(url, path)
                break
            except (OSError, ValueError, http.client.HTTPException) as error:
                problem = f"Could not download {url}: {getattr(error, 'reason', error)}."
                if pause is None or not _is_transient(error):
                    raise UserError(problem) from error
                say(f"{problem} Trying again.")
                time.sleep(pause)
        try:
            return read_export(path, level)
        except UserError as error:
            raise UserError(str(error).replace(str(path), f"The answer from {url}")) from error


def _fetch(url: str, path: Path) -> None:
    deadline = time.monotonic() + TOTAL_SECONDS
    with urllib.request.urlopen(url, timeout=SILENCE_SECONDS) as response, path.open("wb") as file:
        while chunk := response.read1(2**16):
            file.write(chunk)
            if file.tell() > MAX_BYTES or time.monotonic() > deadline:
                raise UserError(f"{url} is over the limit of {MAX_BYTES >> 20} MB or {TOTAL_SECONDS} seconds.")
        if getattr(response, "length", None):  # bytes announced and never sent, which `read1` lets pass
            raise ConnectionError("the transfer was cut short")


def _is_transient(error: Exception) -> bool:
    if isinstance(error, HTTPError):
        return error.code in (408, 429) or error.code >= 500
    cause = getattr(error, "reason", error)
    return isinstance(cause, TimeoutError | ConnectionError | socket.gaierror | http.client.IncompleteRead)
