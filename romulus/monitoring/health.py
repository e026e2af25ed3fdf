"""Whether the services that Romulus stands on answer."""

from django.conf import settings
from django.db import Error

from romulus.background.models import Worker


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
