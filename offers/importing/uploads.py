"""Taking a file in, and starting its import. Pages, commands and the API all come through here."""

import hashlib
import tempfile
import zlib
from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from typing import IO

from django.contrib.auth.models import User
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.utils.translation import get_language, gettext

from offers.deletion import delete_import, may_delete
from offers.importing.sources import named_source, source_name
from offers.models import FileChunk, Import, Offer, RememberedMapping, held_by
from offers.reading import ColumnMap, OfferFile
from offers.reading.cells import printable
from offers.signals import offers_need_scoring
from ontology.catalogue import active_catalogue
from romulus.background import runs
from romulus.background.models import Queue, Run
from romulus.errors import UserError
from romulus.roles import Role, has_role
from romulus.tables.grids import ADDED_PREFIX
from romulus.tables.limits import MEGABYTE
from romulus.tables.reading import is_read_whole, unpacked_name

CHUNK = 2 * MEGABYTE
COMPRESSED_AT_ONCE = 4
QUICK_BYTES = MEGABYTE // 4  # a file this small does not wait behind large ones
PREVIEW_CHUNKS = 20  # enough for a text file's first rows, and for a JSON document that is read whole


def import_file(
    file: IO[bytes],
    name: str,
    *,
    user: User | None = None,
    chosen: ColumnMap | None = None,
    source: str = "",
    validated: bool = False,
    representative: bool = True,
    urgent: bool = False,
    replaces: int | None = None,
    header_row: int | None = None,
    date_order: str = "",
) -> Import:
    """Import with no preview. A file that cannot be read or mapped raises UserError, and nothing is stored."""
    _check_allowed(user, validated)
    _check_replaced(user, replaces)
    offer_file, chosen = read_offers(file, chosen, header_row=header_row)
    _check_columns(offer_file, validated)
    upload = _store(file, name, user)
    upload.source, upload.validated, upload.representative, upload.urgent = source, validated, representative, urgent
    upload.replaces_id, upload.header_row, upload.date_order = replaces, header_row, date_order
    start_import(upload, offer_file, chosen)
    return upload


def read_offers(
    file: IO[bytes], chosen: ColumnMap | None = None, *, header_row: int | None = None, date_order: str = ""
) -> tuple[OfferFile, ColumnMap]:
    """Open a file with the columns chosen now or, failing that, those remembered for its header."""
    offer_file = OfferFile(file, chosen, header_row=header_row, date_order=date_order)
    if not chosen and offer_file.has_header and (chosen := _as_first_read(offer_file) or _recall(offer_file.header)):
        offer_file.choose(chosen)
    return offer_file, chosen or {}


def create_draft(file: IO[bytes], name: str, user: User) -> Import:
    """Keep a readable file until its columns have been confirmed."""
    _check_allowed(user, validated=False)
    OfferFile(file)
    return _store(file, name, user)


def start_import(upload: Import, offer_file: OfferFile, chosen: ColumnMap, *, user: User | None = None) -> None:
    """Start a draft, with the options that the caller has set on it. Starting it twice does nothing more."""
    _check_allowed(user, upload.validated)
    _check_replaced(user, upload.replaces_id)
    _check_columns(offer_file, upload.validated)
    with transaction.atomic():
        if Import.objects.filter(pk=upload.pk, status=Import.Status.DRAFT).update(status=Import.Status.RUNNING):
            if offer_file.has_header:  # "column 1" is another thing in each file
                _remember(offer_file.header, chosen)
            upload.status, upload.chosen_columns = Import.Status.RUNNING, chosen
            upload.language = get_language() or upload.language
            upload.source = source_name(upload.source)
            upload.run = _start_run(upload)
            upload.save()
    upload.refresh_from_db()


def may_retry(upload: Import) -> bool:
    """A file that was refused is not kept: it would be refused again."""
    if upload.status == Import.Status.DELETING:
        return upload.run is None or upload.run.finished
    return upload.status == Import.Status.FAILED and upload.chunks.exists()


@transaction.atomic
def retry(upload: Import, user: User | None = None) -> None:
    """Take up a failed import or deletion where it stopped, and score again the offers that could not be scored."""
    if upload.status == Import.Status.DELETING:
        delete_import(upload, user)
        return
    failed = Import.objects.filter(pk=upload.pk, status=Import.Status.FAILED)
    if may_retry(upload) and failed.update(status=Import.Status.RUNNING, error=""):
        Import.objects.filter(pk=upload.pk).update(run=_start_run(upload))
    if ids := list(Offer.objects.filter(held_by(upload.pk), status=Offer.Status.FAILED).values_list("pk", flat=True)):
        offers_need_scoring.send(Offer, ids=ids, bulk=False)


@contextmanager
def stored_file(upload: Import, *, preview: bool = False) -> Iterator[IO[bytes]]:
    """The uploaded file again, in a temporary copy. A preview needs only the beginning, where that can be read."""
    with tempfile.TemporaryFile() as file:
        whole = False
        for position, pk in enumerate(list(upload.chunks.order_by("pk").values_list("pk", flat=True))):
            if preview and position == PREVIEW_CHUNKS and not whole:
                break
            content = zlib.decompress(FileChunk.objects.get(pk=pk).content)
            whole |= position == 0 and is_read_whole(content)
            file.write(content)
        yield file


def _check_allowed(user: User | None, validated: bool) -> None:
    if validated and user and not has_role(user, Role.ADMIN):
        raise PermissionDenied(gettext("Only an admin can load validations."))
    active_catalogue()  # says how to load an ontology if there is none


def _check_replaced(user: User | None, replaces: int | None) -> None:
    if replaces is None:
        return
    if not (earlier := Import.objects.filter(pk=replaces).first()):
        raise UserError(gettext("There is no import %(number)d to replace.") % {"number": replaces})
    if user and not may_delete(user, earlier):
        raise PermissionDenied(gettext("Only an admin can delete what someone else imported."))


def _start_run(upload: Import) -> Run:
    queue = Queue.QUICK if upload.size <= QUICK_BYTES else Queue.BULK
    return runs.start("import", {"import": upload.pk}, queue=queue, user=upload.created_by)


def _check_columns(offer_file: OfferFile, validated: bool) -> None:
    offer_file.check_recognised()
    if validated:
        offer_file.check_has_codes()


def _store(file: IO[bytes], name: str, user: User | None) -> Import:
    """Each chunk is its own transaction, so that a large file holds nobody up on SQLite."""
    name = printable(unpacked_name(name))[-255:]
    upload = Import.objects.create(name=name, created_by=user, size=file.seek(0, 2), status=Import.Status.DRAFT)
    file.seek(0)
    checksum = hashlib.sha256()
    coming: deque[Future[bytes]] = deque()
    with ThreadPoolExecutor(COMPRESSED_AT_ONCE) as pool:  # the workers have nothing to do until this is over
        while (content := file.read(CHUNK)) or coming:
            if content:
                checksum.update(content)
                coming.append(pool.submit(zlib.compress, content, 1))
            if not content or len(coming) > COMPRESSED_AT_ONCE:
                FileChunk.objects.create(upload=upload, content=coming.popleft().result())
    upload.checksum = checksum.hexdigest()
    upload.save(update_fields=["checksum"])
    return upload


def _header(columns: Sequence[str]) -> str:
    return hashlib.sha256(ascii(sorted(columns)).encode()).hexdigest()


def _as_first_read(offer_file: OfferFile) -> ColumnMap:
    """Mended rows are read like the file that they come from: they are too few to recognise its columns again."""
    if source := named_source(offer_file.table.sample):
        for chosen, mapping in (
            Import.objects.filter(source=source).order_by("-pk").values_list("chosen_columns", "mapping")
        ):
            used = {field: names for field, names in mapping.items() if names or field in chosen}
            if used and all(name in offer_file.header for names in used.values() for name in names):
                return used
    return {}


def _recall(columns: Sequence[str]) -> ColumnMap:
    """The choice for this header, or for the one that a download added its columns to."""
    for header in (columns, [name for name in columns if not name.startswith(ADDED_PREFIX)]):
        if earlier := RememberedMapping.objects.filter(header=_header(header)).first():
            return dict(earlier.chosen_columns)
    return {}


def _remember(columns: Sequence[str], chosen: ColumnMap) -> None:
    if chosen:
        RememberedMapping.objects.update_or_create(header=_header(columns), defaults={"chosen_columns": chosen})
    else:
        RememberedMapping.objects.filter(header=_header(columns)).delete()
