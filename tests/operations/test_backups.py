import json
from zipfile import ZipFile

from tests.operations.outcomes import SAMPLE

# Through the ORM, so that it reads alike on both databases and owes nothing to the backup code.
FINGERPRINT = """
import hashlib, json
from django.apps import apps
for model in apps.get_models(include_auto_created=True):
    rows = [[bytes(v) if isinstance(v, memoryview) else v for v in row] for row in model._base_manager.values_list()]
    lines = sorted(json.dumps(row, sort_keys=True, default=repr) for row in rows)
    print(model._meta.label, len(rows), hashlib.sha256("".join(lines).encode()).hexdigest())
"""
DELETE_NEWEST = "from offers.deletion import delete_offers; delete_offers([Offer.objects.latest('pk').pk])"


def test_a_move_to_postgresql_and_back_keeps_every_row_the_model_and_the_counters(embedded, install, postgres):
    newest = embedded.sql("SELECT max(id) FROM offers_offer")[0][0]
    embedded.shell(DELETE_NEWEST)
    before = embedded.shell(FINGERPRINT)
    embedded.romulus("backup", "first.zip")
    assert (embedded.folder / "first.zip").stat().st_mode & 0o077 == 0

    moved = install(DATABASE_URL=postgres.create_database())
    moved.romulus("restore", embedded.folder / "first.zip")
    assert moved.shell(FINGERPRINT) == before
    assert moved.romulus("categorize", SAMPLE) == embedded.romulus("categorize", SAMPLE)
    moved.romulus("backup", "second.zip")

    back = install()
    back.romulus("restore", moved.folder / "second.zip")
    assert back.shell(FINGERPRINT) == before

    for site in (moved, back):
        (site.folder / "one.csv").write_text("id,title\nnew,Boulanger\n")
        site.romulus("import_offers", "one.csv")
        assert site.sql("SELECT id FROM offers_offer WHERE external_id = 'new'") == [(newest + 1,)]


def test_restore_overwrites_only_when_told_to_and_never_with_half_a_backup(embedded, original):
    backup = original.folder / "backup.zip"
    embedded.shell(DELETE_NEWEST)
    before = embedded.shell(FINGERPRINT)
    with ZipFile(backup) as archive:
        inside_the_offers = archive.getinfo("tables/offers_storedtext.jsonl").header_offset + 2000
    content = bytearray(backup.read_bytes())
    content[inside_the_offers] ^= 0xFF
    (embedded.folder / "damaged.zip").write_bytes(content)
    rewrite(backup, embedded.folder / "newer.zip", lambda manifest: manifest["migrations"].append(["offers", "9999"]))

    for arguments, cause in (
        ([backup], "--replace"),
        (["damaged.zip", "--replace"], "damaged"),
        ([SAMPLE, "--replace"], "not a Romulus backup"),
        (["newer.zip", "--replace"], "newer version"),
        (["absent.zip", "--replace"], "No such file"),
    ):
        refusal = embedded.run("romulus", "restore", *arguments, check=False)
        assert (refusal.returncode, refusal.stderr.count("\n")) == (1, 1), refusal.stderr
        assert cause in refusal.stderr
    assert embedded.shell(FINGERPRINT) == before

    embedded.romulus("restore", backup, "--replace")
    assert embedded.shell(FINGERPRINT) == original.shell(FINGERPRINT)


def test_a_backup_of_an_older_schema_is_brought_up_to_date(install):
    old, new = install(), install()
    old.romulus("migrate", "auth")
    old.shell("User.objects.create_user('camille')")
    old.romulus("backup", "old.zip")
    new.romulus("restore", old.folder / "old.zip")
    assert new.sql("SELECT username FROM auth_user") == [("camille",)]
    assert new.count("offers_offer") == 0


def rewrite(source, target, change):
    with ZipFile(source) as archive, ZipFile(target, "w") as copy:
        manifest = json.loads(archive.read("manifest.json"))
        change(manifest)
        copy.writestr("manifest.json", json.dumps(manifest))
