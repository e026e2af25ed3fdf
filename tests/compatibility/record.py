"""Pins a release. In its checkout: `python -m tests.compatibility.record VERSION`."""

import json
import lzma
import os
import shutil
import sys
import tempfile
from pathlib import Path

import django

from benchmarks.rig.installation import Installation
from fixtures import FOLDER

RELEASES = Path(__file__).parent / "releases"
TITLES = "id,title\n1,Boulanger H/F\n2,Aide comptable\n3,Maçon coffreur\n4,Infirmière de nuit\n5,Poste à pourvoir\n"

EDITION = """
from ontology.editions import activate_edition, store_edition
from romulus.background.models import Run
from tests.factories import finish_runs, small_edition
codes = [json.loads(line)["rome_code"] for line in open("validated.jsonl")]
activate_edition(store_edition(small_edition(codes)))
finish_runs()
"""
WORK = """
from matching.demo import load_demo
from review import deciding, deferring, undoing
from romulus.roles import set_roles
from tests.factories import finish_runs
ann, bob = (User.objects.create_user(name) for name in ("first-annotator", "second-annotator"))
for user in (ann, bob):
    set_roles(user, "annotator")
offers = list(Offer.objects.filter(queued=True).exclude(suggested_code="").order_by("pk"))
tokens = [deciding.decide(ann, offer.pk, [offer.suggested_code]).token for offer in offers[:6]]
deciding.decide(bob, offers[0].pk, [])
undoing.undo(ann, tokens[1])
deferring.flag(bob, offers[6].pk, "Two jobs in one offer")
deferring.skip(bob, offers[7].pk)
load_demo()
finish_runs()
"""


def record_surface(folder):
    from tests.compatibility import surface

    listed = {"commands": surface.commands(), "addresses": surface.addresses(), "api": surface.api_fields()}
    content = {"python": surface.python_names()} | {name: sorted(values) for name, values in listed.items()}
    (folder / "surface.json").write_text(json.dumps(content, indent=0, ensure_ascii=False) + "\n")


def record_data(folder, site):
    """A small installation with a past: a re-import, a repost, decisions, an undo, a flag and three model versions."""
    samples = [json.loads(line) for line in (FOLDER / "sample_offers.jsonl").read_text().splitlines()]
    others = [row for row in samples if not row["rome_code"]][:30]
    files = {
        "validated": [row for row in samples if row["rome_code"]][:40],
        "first": others[:24],
        "second": [others[0] | {"title": "Pilote de ligne"}, others[1] | {"id": "repost"}, *others[12:]],
    }
    for name, rows in files.items():
        (site.folder / f"{name}.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    (site.folder / "titles.csv").write_text(TITLES)
    site.romulus("migrate")
    site.shell(f"import json\n{EDITION}")
    site.romulus("import_offers", "validated.jsonl", "--validated")
    site.romulus("import_offers", "first.jsonl", "--source", "board")
    site.shell(WORK)
    site.romulus("import_offers", "second.jsonl", "--source", "board")
    site.romulus("train", "--ranker", "paper")
    (folder / "paper_answers.jsonl").write_text(site.romulus("categorize", "titles.csv"))
    site.romulus("train", "--ranker", "full")
    (folder / "answers.jsonl").write_text(site.romulus("categorize", "titles.csv"))
    site.romulus("export", folder / "export.jsonl")
    site.romulus("backup", "backup.zip")
    shutil.copyfile(site.folder / "backup.zip", folder / "backup.zip")
    site.sql("VACUUM INTO '" + str(site.folder / "copy.sqlite3") + "'")
    (folder / "romulus.sqlite3.xz").write_bytes(lzma.compress((site.folder / "copy.sqlite3").read_bytes()))


if __name__ == "__main__":
    os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
    django.setup()
    release = RELEASES / sys.argv[1]
    release.mkdir(parents=True)
    record_surface(release)
    with tempfile.TemporaryDirectory() as scratch:
        record_data(release, Installation(Path(scratch), PYTHONPATH=str(Path.cwd()), RETRAIN_AFTER="0"))
