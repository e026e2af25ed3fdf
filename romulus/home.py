"""The data folder, and the secret key kept in it."""

import os
import secrets
import tempfile
from contextlib import suppress
from pathlib import Path

import platformdirs
from django.core.exceptions import ImproperlyConfigured


def data_folder() -> Path:
    folder = Path(os.environ.get("ROMULUS_HOME") or platformdirs.user_data_dir("romulus")).expanduser().resolve()
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        raise ImproperlyConfigured(f"ROMULUS_HOME must be a writable folder: {folder}: {error.strerror}.") from error
    return folder


def use_demo_folder() -> None:
    """Keep the demo, and the processes that it starts, away from the real installation. Call before settings load."""
    os.environ["ROMULUS_HOME"] = str(data_folder() / "demo")
    for name in ("DATABASE_URL", "REDIS_URL", "PUBLIC_URL", "EMAIL_URL"):
        os.environ.pop(name, None)


def stored_secret(folder: Path) -> str:
    path = folder / "secret_key"
    if not path.exists():
        # Linked into place whole, so that processes starting together all read the same key.
        with tempfile.NamedTemporaryFile("w", dir=folder) as draft, suppress(FileExistsError):
            draft.write(secrets.token_urlsafe(50))
            draft.flush()
            os.link(draft.name, path)
    return path.read_text()
