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
    if not settings.REDIS_URL:
        return True
    from redis import Redis, RedisError

    try:
        with Redis.from_url(settings.REDIS_URL, socket_connect_timeout=1, socket_timeout=1, retry=None) as redis:
            return bool(redis.ping())
    except RedisError:
        return False
