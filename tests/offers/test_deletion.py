import io

import pytest
from django.apps import apps

from offers.deletion import DRAFT_LIFETIME, delete_import, delete_offers, discard_old_drafts
from offers.importing.uploads import create_draft, import_file
from offers.models import DeletedOffer, FileChunk, Import, Offer
from tests.factories import finish_runs, record_decision
from tests.offers.files import BAKER, MASON, as_csv, imported, row

pytestmark = pytest.mark.usefixtures("edition")


def test_deleting_an_import_leaves_nothing_but_its_ids():
    delete_import(imported([row("1", BAKER, code="D1102"), row("2", MASON, code="")], validated=True))
    finish_runs()
    assert sorted(DeletedOffer.objects.values_list("external_id", flat=True)) == ["1", "2"]
    kept = (
        "Offer",
        "StoredText",
        "RowContent",
        "Decision",
        "Import",
        "ImportRow",
        "FileChunk",
        "TitleWords",
        "GroupFingerprint",
    )
    assert [name for name in kept if apps.get_model("offers", name).objects.exists()] == []


def test_a_deleted_offer_leaves_every_file_that_held_it():
    uploads = [imported([row("1", BAKER), row("2", MASON)]) for _ in range(2)]
    delete_offers([Offer.objects.get(external_id="1").pk])
    assert [upload.rows.get().cells["title"] for upload in uploads] == [MASON.title] * 2


def test_a_repost_is_routed_again_when_the_decided_offer_goes(person):
    imported([row("1", BAKER), row("2", BAKER)])
    first, second = Offer.objects.order_by("pk")
    record_decision(first.pk, ["D1104"], user=person("annotator"))
    delete_offers([first.pk])
    after = Offer.objects.get()
    assert (after.status, after.code, after.decision) == (second.status, "D1102", None)


def test_deleting_an_import_that_has_not_run_stops_it():
    delete_import(import_file(io.BytesIO(as_csv([row("1", BAKER)])), "offres.csv"))
    finish_runs()
    assert not (Import.objects.exists() or Offer.objects.exists() or FileChunk.objects.exists())


def test_an_abandoned_upload_is_discarded(person):
    old, recent = (create_draft(io.BytesIO(b"title\nBoucher"), "x.csv", person("recruiter")) for _ in range(2))
    Import.objects.filter(pk=old.pk).update(created_at=old.created_at - DRAFT_LIFETIME)
    discard_old_drafts()
    assert FileChunk.objects.get().upload == recent
