"""What the settings are read from: environment variables and the data folder. A mistake is told in one line."""

import os
import secrets
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar
from urllib.parse import SplitResult, parse_qsl, urlencode, urlsplit

import environ
import platformdirs
from django.core.exceptions import ImproperlyConfigured

env = environ.Env()
Number = TypeVar("Number", int, float)


def number(name: str, default: Number, *, least: float = 0) -> Number:
    text = env.str(name, "")
    try:
        if (value := type(default)(text or default)) >= least:
            return value
    except ValueError:
        pass
    raise ImproperlyConfigured(f"{name} must be a number, {least} or more, not “{text}”.")


def url(name: str, schemes: tuple[str, ...], example: str) -> SplitResult | None:
    if not (text := env.str(name, "")):
        return None
    try:
        parts = urlsplit(text)
        if parts.scheme in schemes and "://" in text and parts.port != 0:
            return parts
    except ValueError:
        pass
    raise ImproperlyConfigured(f"{name} must look like {example}")  # not shown, as it may hold a password


def database(home: Path) -> dict[str, Any]:
    schemes = ("postgres", "postgresql", "sqlite")
    if url("DATABASE_URL", schemes, "postgres://user:password@host:5432/name, with any / ? # @ % percent-encoded."):
        config = env.db_url("DATABASE_URL")
    else:
        config = {"ENGINE": "django.db.backends.sqlite3", "NAME": home / "romulus.sqlite3"}
    if config["ENGINE"].endswith("sqlite3"):
        options = {
            # Taking the write lock at BEGIN makes a transaction wait its turn instead of failing half-way.
            "transaction_mode": "IMMEDIATE",
            "timeout": 60,
            "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=NORMAL; PRAGMA secure_delete=ON",
        }
    else:
        options = {"connect_timeout": 5}
        config["DISABLE_SERVER_SIDE_CURSORS"] = True  # they outlive their transaction, which a pooler does not allow
    return config | {"CONN_MAX_AGE": 600, "CONN_HEALTH_CHECKS": True, "OPTIONS": options | config.get("OPTIONS", {})}


def redis_url() -> str:
    """Over TLS, the server's certificate and name are verified unless the URL says not to; Celery would skip both."""
    if not (parts := url("REDIS_URL", ("redis", "rediss"), "redis://host:6379/0")):
        return ""
    if parts.scheme == "redis":
        return env.str("REDIS_URL")
    options = dict(parse_qsl(parts.query))
    # Celery takes any word that it does not know for "none".
    demand = options["ssl_cert_reqs"] = options.get("ssl_cert_reqs", "required").lower().removeprefix("cert_")
    if demand not in ("required", "optional", "none"):
        raise ImproperlyConfigured("In REDIS_URL, ssl_cert_reqs must be required, optional or none.")
    options.setdefault("ssl_check_hostname", "false" if demand == "none" else "true")
    return parts._replace(query=urlencode(options)).geturl()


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
