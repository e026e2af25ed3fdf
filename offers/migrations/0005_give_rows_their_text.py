"""Read each row's own text again from its cells, give posted offers a row, and reopen offers whose text changed."""

import re
from collections import Counter, defaultdict

from django.db import migrations, models
from django.db.models import F, OuterRef, Subquery, Value
from django.db.models.functions import Coalesce
from django.utils import timezone

from offers.models.bulk import insert_all
from offers.models.texts import content_digest, pack_cells, store_once, unpack_cells
from offers.reading import clean_text
from offers.records import OFFER_FIELDS, OfferText
from romulus.errors import UserError

BATCH = 500
POSTED_COLUMNS = ["id", "source", *OFFER_FIELDS]


def pages(rows):
    last = 0
    while page := list(rows.filter(pk__gt=last).order_by("pk")[:BATCH]):
        yield page
        last = page[-1].pk


def letters(text):
    """What stays the same from one version's cleaning of a text to the next's."""
    return [re.sub(r"[^A-Za-z0-9]", "", field) for field in text]


class Move:
    def __init__(self, apps):
        self.model = lambda name: apps.get_model("offers", name)
        self.imports = self.model("Import").objects.in_bulk()
        self.posted = Counter()

    def all(self):
        Offer, Row, Decision = map(self.model, ("Offer", "ImportRow", "Decision"))
        for offers in pages(Offer.objects.select_related("old_body")):
            self.offers(offers)
        for rows in pages(Row.objects.filter(offer=None)):
            self.save([(row, unpack_cells(row.packed_cells), None) for row in rows])
        self.model("Import").objects.filter(pk__in=list(self.posted)).update(columns=POSTED_COLUMNS)
        # A decision on an earlier text still belongs to the reposts that follow it.
        followers = Offer.objects.filter(decision=OuterRef("pk"), text_changed=False)
        Decision.objects.filter(group=None).update(group=Subquery(followers.values("group")[:1]))

    def offers(self, offers):
        Row, Decision = self.model("ImportRow"), self.model("Decision")
        rows, decisions = defaultdict(list), defaultdict(list)
        for row in Row.objects.filter(offer__in=offers).order_by("pk"):
            rows[row.offer_id].append(row)
        for decision in Decision.objects.filter(offer__in=offers).exclude(kind="undo").order_by("pk"):
            decisions[decision.offer_id].append(decision)
        moved, texts, current = [], {}, []
        for offer in offers:
            old = getattr(offer, "old_body", None)
            text = OfferText(offer.title, *(getattr(old, name, "") for name in OFFER_FIELDS[1:]))
            texts[offer.text_hash] = text
            moved += self.rows_of(offer, text, rows[offer.pk], decisions[offer.pk])
            current += [decision.pk for decision in decisions[offer.pk] if OfferText(*decision.judged) == text]
        text_ids = self.store_texts(texts)
        for offer in offers:
            offer.body_id = text_ids[offer.text_hash]
        insert_all(offers, or_update=["body"])
        group = self.model("Offer").objects.filter(pk=OuterRef("offer")).values("group")
        Decision.objects.filter(pk__in=current).update(group=Subquery(group))
        for start in range(0, len(moved), BATCH):
            self.save(moved[start : start + BATCH])

    def rows_of(self, offer, current, rows, decisions):
        known = [current, *(OfferText(*decision.judged) for decision in decisions)]
        found, before = [], None
        if offer.origin_id and all(row.upload_id != offer.origin_id for row in rows):
            self.posted[offer.origin_id] += 1
            number = self.posted[offer.origin_id]
            row = self.model("ImportRow")(upload_id=offer.origin_id, number=number, offer_id=offer.pk)
            row.change, row.urgent, before = "created", offer.urgent, ()
            found.append((row, dict(zip(POSTED_COLUMNS, (offer.external_id, offer.source, *current))), current))
        for row in rows:
            upload, cells = self.imports[row.upload_id], unpack_cells(row.packed_cells)
            text = self.text_of(cells, upload.mapping, known)
            validations = [d for d in decisions if d.kind == "import" and OfferText(*d.judged) == text]
            made = [d for d in validations if d.source_import_id == upload.pk]
            repeated = [d for d in validations if (d.source_import_id or 0) < upload.pk and not row.reason]
            has_codes = upload.validated and any(cells.get(name) for name in upload.mapping.get("codes", ()))
            row.decision_id = vouched[-1].pk if (vouched := made or (has_codes and repeated)) else None
            changed = made or (text != before if before else upload.updated)
            row.change = "created" if before is None else "updated" if changed else "unchanged"
            row.urgent, before = upload.urgent and offer.urgent, text
            found.append((row, cells, text))
        return found

    def text_of(self, cells, mapping, known):
        try:
            text = clean_text({field: [cells.get(name, "") for name in mapping.get(field, ())] for field in OFFER_FIELDS})
        except UserError:
            return known[0]
        if text in known:
            return text
        return next((other for other in known if letters(other) == letters(text)), text)

    def store_texts(self, texts):
        return store_once(self.model("StoredText"), texts, lambda digest: texts[digest]._asdict())

    def save(self, moved):
        text_ids = self.store_texts({text.digest(): text for _, _, text in moved if text})
        contents = [
            {"body_id": text and text_ids[text.digest()], "packed_cells": pack_cells(cells, text)} for _, cells, text in moved
        ]
        digests = [content_digest(**content) for content in contents]
        ids = store_once(self.model("RowContent"), digests, dict(zip(digests, contents)).get)
        for (row, _, _), digest in zip(moved, digests):
            row.content_id, row.packed_cells = ids[digest], b""
        rewritten = ["content", "packed_cells", "change", "urgent", "decision"]
        insert_all([row for row, _, _ in moved if row.pk], or_update=rewritten)
        insert_all([row for row, _, _ in moved if not row.pk])


def move_texts(apps, schema_editor):
    Move(apps).all()


def reopen_changed_offers(apps, schema_editor):
    labels = apps.get_model("ontology", "Category").objects.filter(edition__active=True, code=OuterRef("suggested_code"))
    changed = apps.get_model("offers", "Offer").objects.filter(text_changed=True)
    changed.update(
        code=F("suggested_code"),
        label=Coalesce(Subquery(labels.values("label")), Value(""), output_field=models.TextField()),
        status="review",
        queued=True,
        changed_at=timezone.now(),
        feed_batch=None,
    )
    changed.filter(model_version=None).update(status="pending", queued=False)
    changed.exclude(error="").update(status="failed", queued=False)


class Migration(migrations.Migration):
    dependencies = [("offers", "0004_texts_stored_once"), ("ontology", "0001_initial")]
    operations = [migrations.RunPython(move_texts), migrations.RunPython(reopen_changed_offers)]
