"""Feeding an installation with offers, and what must be true of them afterwards whatever went wrong."""

from pathlib import Path

from benchmarks.rig.offers import invent_offers, write_offers
from tests.operations.saboteur.gates import Gate

SAMPLE = Path(__file__).parents[2] / "fixtures/sample_offers.jsonl"
SOURCE = "feed"
IMPORTED = f"offers_offer WHERE source = '{SOURCE}'"
OFFERS = 1200  # three batches, and a file large enough for the bulk queue


def close_gate(site, name, let_by=0):
    return Gate(site.environment["ROMULUS_HOME"], name, let_by)


def start_import(site, count=OFFERS, extra=()):
    """Leave the import to the workers, as the upload page does, even where the command would do it itself."""
    offers = invent_offers([SAMPLE])
    path = write_offers(site.folder / "feed.jsonl", (offer for part in (extra, offers) for offer in part), count)
    site.shell(
        "from offers.importing.uploads import import_file\n"
        f"import_file(open({str(path)!r}, 'rb'), 'feed.jsonl', source={SOURCE!r})"
    )


def assert_each_offer_ended_once(site, count=OFFERS, failed=0):
    site.wait_until_idle()
    assert site.sql("SELECT kind, error FROM romulus_run WHERE state = 'failed'") == []
    report = site.sql(f"SELECT status, created, unchanged, rejected FROM offers_import WHERE source = '{SOURCE}'")
    assert report == [("done", count, 0, 0)]
    assert site.count(IMPORTED) == count
    assert site.count(f"{IMPORTED} AND status = 'failed' AND error <> ''") == failed
    assert site.count(f"{IMPORTED} AND (status = 'auto' OR queued OR decision_id IS NOT NULL)") == count - failed
    assert site.count(f"{IMPORTED} AND status = 'auto'") > 0
    assignments = "(SELECT count(*) FROM offers_assignment WHERE offer_id = offers_offer.id)"
    assert site.count(f"{IMPORTED} AND {assignments} <> CASE WHEN threshold IS NULL THEN 0 ELSE 1 END") == 0
