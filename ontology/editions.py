"""Storing an edition, and making it the one in use."""

import hashlib
import json
from dataclasses import asdict
from typing import Any

from django.db import transaction
from django.dispatch import Signal
from django.http import HttpRequest
from django.utils.functional import SimpleLazyObject
from django.utils.translation import gettext

from ontology.models import Category, Domain, Edition
from ontology.records import EditionRecord
from romulus.errors import UserError

edition_activated = Signal()  # with `edition`, inside the transaction that activates it


def find_active_edition() -> Edition | None:
    return Edition.objects.defer("parents").filter(active=True).first()


def active_edition() -> Edition:
    if edition := find_active_edition():
        return edition
    raise UserError(gettext("No ontology is loaded yet: run `romulus setup`."))


@transaction.atomic
def store_edition(record: EditionRecord) -> Edition:
    """Store an edition, or find the identical one that is already stored."""
    # An edition that has no jobs keeps the checksum that it had before categories could hold any.
    content = asdict(record, dict_factory=lambda pairs: {k: v for k, v in pairs if v or k != "jobs"})
    checksum = hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()
    edition, created = Edition.objects.get_or_create(
        checksum=checksum,
        defaults={name: getattr(record, name) for name in ("version", "level", "published", "parents")},
    )
    if created:
        Domain.objects.bulk_create(Domain(edition=edition, code=c, label=label) for c, label in record.domains.items())
        Category.objects.bulk_create(
            Category(edition=edition, code=c.code, label=c.label, job_titles=c.job_titles, texts=c.texts, jobs=c.jobs)
            for c in record.categories
        )
    return edition


@transaction.atomic
def activate_edition(edition: Edition) -> None:
    if Edition.objects.filter(pk=edition.pk, active=True).exists():
        return
    Edition.objects.filter(active=True).update(active=False)
    edition.active = True
    edition.save(update_fields=["active"])
    edition_activated.send(Edition, edition=edition)


def edition_record(edition: Edition) -> EditionRecord:
    return EditionRecord(
        edition.version,
        edition.level,
        dict(edition.domains.values_list("code", "label")),
        tuple(category.record() for category in edition.categories.all()),
        edition.parents,
        edition.published,
    )


def edition_context(request: HttpRequest) -> dict[str, Any]:
    return {"active_edition": SimpleLazyObject(find_active_edition)}
