import gettext
import shutil
import subprocess
import sys
from collections import defaultdict
from pathlib import Path

import pytest

CHECKOUT = Path(__file__).parents[2]
APPS = ["correctness", *sorted(path.parent.name for path in CHECKOUT.glob("*/urls.py"))]
CATALOGUE = "locale/fr/LC_MESSAGES/django"


def messages(path):
    with path.open("rb") as file:
        return {key: text for key, text in gettext.GNUTranslations(file)._catalog.items() if key}


@pytest.mark.skipif(not shutil.which("xgettext"), reason="needs gettext")
@pytest.mark.parametrize("app", APPS)
def test_every_message_is_translated_and_compiled(app, tmp_path):
    """After a change of wording, run `make messages`, translate, and run it again."""
    copy = shutil.copytree(CHECKOUT / app, tmp_path / "app", ignore=shutil.ignore_patterns("celery.py", "__pycache__"))
    collect = [sys.executable, "-P", "-m", "django", "makemessages", "--locale=fr", "--no-obsolete"]
    subprocess.run(["env", "-u", "DJANGO_SETTINGS_MODULE", *collect], cwd=copy, check=True, capture_output=True)
    for unfinished in ("--untranslated", "--only-fuzzy"):
        assert subprocess.check_output(["msgattrib", unfinished, f"{CATALOGUE}.po"], cwd=copy, text=True) == ""
    subprocess.run(["msgfmt", "--check-format", "-o", "fresh.mo", f"{CATALOGUE}.po"], cwd=copy, check=True)
    assert messages(copy / "fresh.mo") == messages(copy / f"{CATALOGUE}.mo")


def test_a_message_has_one_translation_in_all_apps():
    """Django merges the catalogues, so one app's wording would show in the others. Give such a message a context."""
    translations = defaultdict(set)
    for app in APPS:
        for key, text in messages(CHECKOUT / app / f"{CATALOGUE}.mo").items():
            translations[key].add(text)
    assert {key: texts for key, texts in translations.items() if len(texts) > 1} == {}
