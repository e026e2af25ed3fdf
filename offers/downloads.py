"""An export as a page or the API asks for it: streamed at once, or prepared in the background and fetched later."""

from collections.abc import Iterator
from datetime import timedelta
from pathlib import PurePath
from typing import Any, Literal, NamedTuple

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import QuerySet
from django.http import QueryDict, StreamingHttpResponse
from django.shortcuts import get_object_or_404
from django.utils import timezone
from django.utils.translation import gettext as _

from offers import exports
from offers.filters import OfferFilter
from offers.importing.sources import REJECTED_SUFFIX
from offers.models import Decision, Import, Offer
from romulus.answers import Row, download, send_file
from romulus.background import runs
from romulus.background.models import Queue, ResultChunk, Run, RunQuerySet
from romulus.errors import Conflict
from romulus.tables import table_chunks
from romulus.tables.limits import MEGABYTE

LARGE_ROWS = 5_000  # a few seconds of silence, far from any proxy's patience
KEPT = timedelta(hours=1)  # briefly, since a prepared file outlives the deletion of its offers
REPORTED_ROWS = 1_000

Subject = Literal["offers", "validations", "own_file", "rejected_rows"]


class Download(NamedTuple):
    subject: Subject
    file_format: str
    query: str = ""  # the request's own, which holds the filters and any `taxonomy`
    upload: int | None = None

    @property
    def would_stall(self) -> bool:
        """A workbook sends nothing until its last row is in."""
        return self.file_format == "xlsx" and self.locate()[2][LARGE_ROWS:].exists()

    def stream(self) -> StreamingHttpResponse:
        name, export, _source = self.locate()
        return download(name, self.file_format, *export)

    def prepare(self, user: User) -> Run:
        """A second click joins the first."""
        self.locate()  # what is wrong with the request is said now
        under_way = (run for run in _runs(user).unfinished() if run.params == self._asdict())
        return next(under_way, None) or runs.start("export", self._asdict(), queue=Queue.BULK, user=user)

    def locate(self) -> tuple[str, exports.Export, QuerySet[Any]]:
        """The file's name, its rows, which are read lazily, and what they are made from."""
        taxonomies = [name for name in QueryDict(self.query).getlist("taxonomy") if name]
        if self.subject == "offers":
            offers = OfferFilter(QueryDict(self.query), Offer.objects.all()).checked()
            return "offers", exports.export_offers(offers, self.file_format, taxonomies), offers
        if self.subject == "validations":
            return "validations", exports.export_validations(), Decision.objects.standing()
        upload = get_object_or_404(Import, pk=self.upload)
        if self.subject == "own_file":
            return exports.own_file_name(upload), exports.export_own_file(upload, taxonomies), upload.rows.all()
        name = f"{PurePath(upload.name).stem}{REJECTED_SUFFIX}"
        return name, exports.export_problems(upload), upload.rows.exclude(reason="")


def run_export(run: Run) -> dict[str, Any]:
    wanted = Download(**run.params)
    _check_import(wanted)
    name, export, source = wanted.locate()
    total, notes = source.count(), list[str]()
    result: dict[str, Any] = {"name": name, "rows": 0, "size": 0, "notes": notes}

    def rows() -> Iterator[Row]:
        for row in export.rows:
            yield row
            result["rows"] += 1
            if not result["rows"] % REPORTED_ROWS:
                run.report(0.9 * result["rows"] / max(total, result["rows"]))

    run.chunks.all().delete()  # those of an interrupted attempt
    for content in _in_blocks(table_chunks(wanted.file_format, export.columns, rows(), warn=notes.append)):
        with transaction.atomic():
            run.report(0.9 * result["rows"] / max(total, result["rows"], 1))
            ResultChunk.objects.create(run=run, content=content)
        result["size"] += len(content)
    return result


def find_prepared(user: User, pk: int) -> Run:
    return get_object_or_404(_runs(user), pk=pk)


def send_prepared(run: Run) -> StreamingHttpResponse:
    if run.state != Run.State.DONE:
        raise Conflict(run.error or _("This file is not ready yet."))
    wanted = Download(**run.params)
    _check_import(wanted)
    ids = list(run.chunks.order_by("pk").values_list("pk", flat=True))
    chunks = (bytes(ResultChunk.objects.get(pk=pk).content) for pk in ids)
    response = send_file(run.result["name"], wanted.file_format, chunks)
    response["Content-Length"] = run.result["size"]
    return response


def discard_old_exports() -> None:
    Run.objects.filter(kind="export", finished_at__lt=timezone.now() - KEPT).delete()


def _runs(user: User) -> RunQuerySet:
    return Run.objects.filter(kind="export", started_by=user)


def _check_import(wanted: Download) -> None:
    if wanted.upload and not Import.objects.filter(pk=wanted.upload).exclude(status=Import.Status.DELETING).exists():
        raise Conflict(_("This import is being deleted."))


def _in_blocks(pieces: Iterator[bytes]) -> Iterator[bytes]:
    block = bytearray()
    for piece in pieces:
        block += piece
        if len(block) >= MEGABYTE:
            yield bytes(block)
            block.clear()
    yield bytes(block)
