"""The routes that a load balancer and Prometheus call."""

from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.utils.crypto import constant_time_compare
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe
from prometheus_client import CONTENT_TYPE_LATEST

from romulus.disk import disk_problem
from romulus.monitoring.health import broker_answers, database_answers
from romulus.monitoring.metrics import exposition
from romulus.roles import Role, has_role


@login_not_required
@require_safe
@never_cache
def health(request: HttpRequest) -> HttpResponse:
    return JsonResponse({"alive": True})


@login_not_required
@require_safe
@never_cache
def readiness(request: HttpRequest) -> HttpResponse:
    """The broker is reported but not required: without it people still review, and new work waits in the database."""
    database, full = database_answers(), disk_problem()
    found = {"database": database, "broker": broker_answers()} | ({"disk": False, "reason": full} if full else {})
    return JsonResponse(found, status=200 if database and not full else 503)


@login_not_required
@require_safe
@never_cache
def metrics(request: HttpRequest) -> HttpResponse:
    offered = request.headers.get("Authorization", "")
    has_token = settings.METRICS_TOKEN and constant_time_compare(offered, f"Bearer {settings.METRICS_TOKEN}")
    if has_token or has_role(request.user, Role.ADMIN):
        return HttpResponse(exposition(), content_type=CONTENT_TYPE_LATEST)
    return HttpResponse("Metrics need METRICS_TOKEN as a bearer token, or an admin.\n", "text/plain", status=403)
