"""Whether the services that Romulus stands on answer."""

import errno
import shutil
from pathlib import Path

from django.conf import settings
from django.db import Error, connection
from django.utils.translation import gettext

from romulus.background.models import Worker

LEAST_FREE_BYTES = 16_000_000  # a batch of offers may need this much, so writes start failing before zero
DISK_FULL = (errno.ENOSPC, errno.EDQUOT, "SQLITE_FULL", "53100")  # the last is PostgreSQL's


def database_answers() -> bool:
    try:
        Worker.objects.exists()
    except Error:
        return False
    return True


def broker_answers() -> bool:
    return not broker_problem()


def broker_problem() -> str:
    """Why Redis cannot be reached, if it cannot. This connects as Celery does, so that the two always agree."""
    if not settings.REDIS_URL:
        return ""
    from kombu import Connection
    from kombu.exceptions import OperationalError
    from redis import RedisError

    impatient = {"socket_connect_timeout": 1, "socket_timeout": 1}
    try:
        with Connection(settings.REDIS_URL, transport_options=impatient) as broker:
            broker.ensure_connection(max_retries=0)
    except (OperationalError, RedisError) as error:
        return str(error)
    return ""


def disk_problem(error: BaseException | None = None) -> str:
    """Says so if the data's disk is full or, given an error, if a full disk caused it; otherwise empty."""
    folders = [settings.ROMULUS_HOME]
    if connection.vendor == "sqlite":
        folders.append(Path(connection.settings_dict["NAME"]).parent)
    if any(shutil.disk_usage(folder).free < LEAST_FREE_BYTES for folder in folders if folder.is_dir()):
        return gettext("The disk that holds Romulus's data is full. Nothing can be saved until space is freed.")
    causes = (error, error and error.__cause__)
    if any(
        getattr(cause, name, None) in DISK_FULL for cause in causes for name in ("errno", "sqlite_errorname", "pgcode")
    ):
        return gettext("A disk is full: the database's, or that of temporary files.")
    return ""
