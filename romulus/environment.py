"""Reads the environment variables that are easy to get wrong, and says in one line what is wrong."""

from pathlib import Path
from typing import Any, TypeVar
from urllib.parse import SplitResult, urlsplit

import environ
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
    return config | {"CONN_MAX_AGE": 600, "CONN_HEALTH_CHECKS": True, "OPTIONS": options | config.get("OPTIONS", {})}
