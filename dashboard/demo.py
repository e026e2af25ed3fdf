"""Fills an installation with the model-written samples."""

import io
import json
import secrets

from django.contrib.auth.models import User

from categorizer.training import train_version
from fixtures import FOLDER
from matching.demo import load_demo
from offers.importing.uploads import import_file
from offers.models import Import
from ontology.editions import activate_edition, find_active_edition, store_edition
from ontology.starter import read_starter
from romulus.roles import Role, set_roles


def create_logins() -> dict[str, str]:
    """One person per role, named after it. Passwords are stored hashed, so each start gives new ones."""
    passwords = {role: secrets.token_urlsafe(9) for role in Role.values}
    for role, password in passwords.items():
        user, _ = User.objects.update_or_create(username=role, defaults={"is_active": True})
        user.set_password(password)
        user.save()
        set_roles(user, role)
    return passwords


def load_samples() -> None:
    """Learn from the labelled samples, then route the others. A demo that has been used is left as it is."""
    if not find_active_edition():
        activate_edition(store_edition(read_starter()))
    if Import.objects.exists():
        return
    lines = (FOLDER / "sample_offers.jsonl").read_bytes().splitlines(keepends=True)
    labelled = [line for line in lines if json.loads(line)["rome_code"]]
    _import(labelled, "Model-written samples, model-labelled", Role.ADMIN, validated=True)
    train_version()
    _import([line for line in lines if line not in labelled], "Model-written samples", Role.RECRUITER)
    load_demo()


def _import(lines: list[bytes], name: str, role: Role, *, validated: bool = False) -> None:
    user = User.objects.get(username=role)
    import_file(io.BytesIO(b"".join(lines)), name, user=user, source="samples", validated=validated)
