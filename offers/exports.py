"""What leaves Romulus as a file: offers, Γ, a recruiter's own file, and the rows that were refused."""

from collections.abc import Iterable, Iterator, Sequence
from copy import copy
from itertools import chain
from pathlib import PurePath
from typing import NamedTuple, TypeVar

from django.db.models import Model, Q, QuerySet
from django.utils.translation import gettext

from offers.importing.sources import SOURCE_COLUMN
from offers.importing.storing import give_opinion
from offers.models import Decision, EarlierText, Import, ImportRow, Offer, OfferQuerySet, StoredText, held_by
from offers.other_codes import OtherCodes
from offers.records import OFFER_FIELDS
from offers.signals import opinions_wanted
from offers.standing import find_decisions, settle
from offers.titles import title_key
from offers.validations import is_fair
from ontology.catalogue import Catalogue, active_catalogue
from ontology.jobs import JOB_COLUMNS
from romulus.answers import ANSWER_COLUMNS, SUGGESTIONS, Row, for_format
from romulus.errors import Conflict

PAGE = 1000
DETAIL_COLUMNS = ("domain", "decided_by", "decided_at", "validated_codes", "text_changed", "source", *OFFER_FIELDS[1:])
VALIDATION_COLUMNS = (
    "id",
    "source",
    *OFFER_FIELDS,
    "decision",
    "validated_codes",
    "decided_by",
    "decided_at",
    "fair",
    "validated_jobs",
)
ADDED_COLUMNS = ("code", "label", "domain", "correctness", "decision", "decided_by", *JOB_COLUMNS)

M = TypeVar("M", bound=Model)


class Export(NamedTuple):
    columns: list[str]
    rows: Iterable[Row]


def export_offers(offers: OfferQuerySet, file_format: str, taxonomies: Sequence[str] = ()) -> Export:
    """One row per offer, in the order in which they came in."""
    catalogue, others = active_catalogue(), OtherCodes(taxonomies)
    rows = (
        others.add_to(_answer(offer, catalogue)) | dict(zip(OFFER_FIELDS, offer.text, strict=True))
        for offer in _in_pages(offers.with_text().with_decision())
    )
    columns = [*ANSWER_COLUMNS, *DETAIL_COLUMNS, *JOB_COLUMNS, "validated_jobs", *others.columns]
    return Export(columns, for_format(rows, file_format))


def export_validations() -> Export:
    """Γ with the texts that were judged, as `import_offers --validated` reads it back."""
    catalogue = active_catalogue()
    decisions = Decision.objects.standing().select_related("offer", "user").annotate(fair=is_fair())
    rows = (
        {"id": decision.offer.external_id, "source": decision.offer.source}
        | decision.text._asdict()
        | {"decision": Offer.Status.VALIDATED if decision.codes else Offer.Status.NO_CATEGORY}
        | {"fair": vars(decision)["fair"]}
        | _decided(decision, catalogue)
        for decision in _in_pages(decisions)
    )
    return Export(list(VALIDATION_COLUMNS), rows)


def export_own_file(upload: Import, taxonomies: Sequence[str] = ()) -> Export:
    """The file in its order and with its columns, and after them Romulus's answer for each row's own text."""
    if upload.status in (Import.Status.DRAFT, Import.Status.RUNNING):
        raise Conflict(gettext("This import has not finished, so its file would lack rows."))
    catalogue, others = active_catalogue(), OtherCodes(taxonomies)
    added = {f"romulus_{name}": name for name in (*ADDED_COLUMNS, *others.columns)}

    def with_answers(page: list[ImportRow]) -> Iterator[Row]:
        for row, offer in zip(page, as_brought(page), strict=True):
            answer = others.add_to(_answer(offer, catalogue)) if offer else {"decision": "rejected"}
            yield row.cells | {column: answer.get(name) for column, name in added.items()}

    rows = upload.rows.select_related("content__body", "offer__decision__user", "offer__rule").defer(
        "offer__decision__judged"
    )
    answered = chain.from_iterable(map(with_answers, _pages_of(upload, rows)))
    return Export(list(dict.fromkeys([*upload.columns, *added])), answered)


def export_problems(upload: Import) -> Export:
    """Rejected rows, and rows whose codes were left out, in a file that can be mended and imported."""
    rows = (
        row.cells
        | {"romulus_row": row.number, "romulus_rejected": row.offer_id is None, "romulus_reason": row.reason}
        | {SOURCE_COLUMN: upload.source}
        for page in _pages_of(upload, upload.rows.filter(~Q(reason="")).select_related("content__body"))
        for row in page
    )
    columns = ["romulus_row", "romulus_rejected", "romulus_reason", *upload.columns, SOURCE_COLUMN]
    return Export(list(dict.fromkeys(columns)), rows)


def pending_offers(upload: Import) -> OfferQuerySet:
    return Offer.objects.filter(held_by(upload.pk), status=Offer.Status.PENDING)


def is_complete(upload: Import) -> bool:
    """Whether every row is in and has its answer."""
    return upload.status == Import.Status.DONE and not pending_offers(upload).exists()


def own_file_name(upload: Import) -> str:
    return f"{PurePath(upload.name).stem}-rome{'' if is_complete(upload) else '-incomplete'}"


def as_brought(rows: Sequence[ImportRow]) -> list[Offer | None]:
    """The offer of each row or, where a later row changed its text, an unsaved copy as it stood with this one."""
    outdated = [(row.offer, row.content.body) for row in rows if row.offer and row.offer.body_id != row.content.body_id]
    copies = {(offer.pk, body.pk): _with_text(offer, body) for offer, body in outdated if body}
    if copies:
        catalogue = active_catalogue()
        found = EarlierText.objects.filter(offer__in={pk for pk, _ in copies}, body__in={pk for _, pk in copies})
        earlier = {(text.offer_id, text.body_id): text for text in found}
        for key, offer in copies.items():
            give_opinion(offer, earlier.get(key), catalogue.labels)
        find_decisions(list(copies.values()))
        if unassigned := [offer for offer in copies.values() if offer.threshold is None]:
            opinions_wanted.send(Offer, offers=unassigned)
        for offer in copies.values():
            settle(offer, catalogue)
    return [row.offer and copies.get((row.offer.pk, row.content.body_id or 0), row.offer) for row in rows]


def _with_text(offer: Offer, body: StoredText) -> Offer:
    other = copy(offer)
    other.body, other.title, other.text_hash = body, body.title, body.digest.hex
    other.title_key = title_key(body.title)
    other.decision, other.group = None, 0  # no group, until its own is known
    return other


def _answer(offer: Offer, catalogue: Catalogue) -> Row:
    model = f"model {offer.model_version}"
    row = {
        "id": offer.external_id,
        "title": offer.title,
        "code": offer.code or None,
        "label": offer.label or None,
        "correctness": None if offer.correctness is None else round(offer.correctness, 4),
        "decision": offer.status,
        "model": offer.model_version,
        "suggestions": [
            {"code": code, "label": catalogue.labels.get(code, ""), "score": score}
            for code, score in offer.suggestions[:SUGGESTIONS]
        ],
        **offer.job_fields(catalogue),
        "domain": catalogue.domains.get(offer.code[:3]),
        "decided_by": str(offer.ruled_by or "") or (model if offer.status == Offer.Status.AUTO else None),
        "decided_at": None,
        "validated_codes": [],
        "validated_jobs": [],
        "text_changed": offer.text_changed,
        "source": offer.source,
    }
    return row | _decided(offer.answer, catalogue) if offer.answer else row


def _decided(decision: Decision, catalogue: Catalogue) -> Row:
    return {
        "validated_codes": list(decision.codes_in(catalogue)) or decision.codes,
        "validated_jobs": decision.rome4_codes,
        "decided_by": decision.decided_by,
        "decided_at": decision.created_at.isoformat(),
    }


def _pages_of(upload: Import, rows: QuerySet[ImportRow]) -> Iterator[list[ImportRow]]:
    """Raises Conflict rather than end as if whole, when a deletion may have taken rows away."""
    intact = Import.objects.filter(pk=upload.pk).exclude(status=Import.Status.DELETING)
    for page in chain(_pages(rows, "number"), [[]]):
        if not intact.exists():
            raise Conflict(gettext("This import is being deleted."))
        yield page


def _in_pages(rows: QuerySet[M]) -> Iterator[M]:
    return chain.from_iterable(_pages(rows, "pk"))


def _pages(rows: QuerySet[M], key: str) -> Iterator[list[M]]:
    """Short queries, so that a slow download holds no cursor open."""
    rest = rows = rows.order_by(key)
    while page := list(rest[:PAGE]):
        yield page
        rest = rows.filter(**{f"{key}__gt": getattr(page[-1], key)})
