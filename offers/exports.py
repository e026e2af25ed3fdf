"""What leaves Romulus as a file: offers, Γ, a recruiter's own file, and the rows that were refused."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple, TypeVar

from django.db.models import Model, Q, QuerySet

from offers.models import Decision, Import, ImportRow, Offer, OfferQuerySet
from offers.records import OFFER_FIELDS
from offers.validations import is_fair
from ontology.catalogue import Catalogue, active_catalogue, catalogue_of
from romulus.answers import ANSWER_COLUMNS, SUGGESTIONS, Row, for_format

PAGE = 1000
DETAIL_COLUMNS = ("domain", "decided_by", "decided_at", "validated_codes", "text_changed", "source", *OFFER_FIELDS[1:])
VALIDATION_COLUMNS = ("id", "source", *OFFER_FIELDS, "decision", "validated_codes", "decided_by", "decided_at", "fair")
ADDED_COLUMNS = ("code", "label", "domain", "correctness", "decision", "decided_by")

M = TypeVar("M", bound=Model)


class Export(NamedTuple):
    columns: list[str]
    rows: Iterable[Row]


def export_offers(offers: OfferQuerySet, file_format: str) -> Export:
    """One row per offer, in the order in which they came in."""
    catalogue = active_catalogue()
    rows = (
        _answer(offer, catalogue) | dict(zip(OFFER_FIELDS, offer.text, strict=True))
        for offer in _in_pages(offers.with_text().with_decision())
    )
    return Export([*ANSWER_COLUMNS, *DETAIL_COLUMNS], for_format(rows, file_format))


def export_validations() -> Export:
    """Γ with the texts that were judged, as `import_offers --validated` reads it back."""
    catalogue = active_catalogue()
    decisions = Decision.objects.standing().select_related("offer", "user").annotate(fair=is_fair())
    rows = (
        {"id": decision.offer.external_id, "source": decision.offer.source}
        | decision.text._asdict()
        | {"decision": decision.offer.status, "fair": vars(decision)["fair"]}
        | _decided(decision, catalogue)
        for decision in _in_pages(decisions)
    )
    return Export(list(VALIDATION_COLUMNS), rows)


def export_own_file(upload: Import) -> Export:
    """The file in its order and with its columns, and Romulus's after them."""
    catalogue = active_catalogue()
    added = {f"romulus_{name}": name for name in ADDED_COLUMNS}

    def with_answer(row: ImportRow) -> Row:
        answer = _answer(row.offer, catalogue) if row.offer else {"decision": "rejected"}
        return row.cells | {column: answer.get(name) for column, name in added.items()}

    rows = upload.rows.select_related("offer__decision__user").defer("offer__decision__judged")
    return Export(list(dict.fromkeys([*upload.columns, *added])), map(with_answer, _in_pages(rows, "number")))


def export_problems(upload: Import) -> Export:
    """Rejected rows, and rows whose codes were left out, in a file that can be mended and imported."""
    rows = (
        {"romulus_row": row.number, "romulus_rejected": row.offer_id is None, "romulus_reason": row.reason}
        | {name: cell for name, cell in row.cells.items() if not name.startswith("romulus_")}
        for row in _in_pages(upload.rows.filter(~Q(reason="")), "number")
    )
    return Export(list(dict.fromkeys(["romulus_row", "romulus_rejected", "romulus_reason", *upload.columns])), rows)


def _answer(offer: Offer, catalogue: Catalogue) -> Row:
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
        "domain": catalogue.domains.get(offer.code[:3]),
        "decided_by": f"model {offer.model_version}" if offer.status == Offer.Status.AUTO else None,
        "decided_at": None,
        "validated_codes": [],
        "text_changed": offer.text_changed,
        "source": offer.source,
    }
    return row | _decided(offer.decision, catalogue) if offer.decision else row


def _decided(decision: Decision, catalogue: Catalogue) -> Row:
    return {
        "validated_codes": list(catalogue.carry_all(decision.codes, catalogue_of(decision.edition_id)))
        or decision.codes,
        "decided_by": decision.decided_by,
        "decided_at": decision.created_at.isoformat(),
    }


def _in_pages(rows: QuerySet[M], key: str = "pk") -> Iterator[M]:
    """Short queries, so that a slow download holds no cursor open."""
    rest = rows = rows.order_by(key)
    while page := list(rest[:PAGE]):
        yield from page
        rest = rows.filter(**{f"{key}__gt": getattr(page[-1], key)})
