"""Template helpers that every app's pages share."""

from datetime import datetime, timedelta
from typing import Any

from django import template
from django.template.defaultfilters import floatformat
from django.utils import timezone
from django.utils.timesince import timesince
from django.utils.translation import gettext

from romulus.background.models import Run, Worker
from romulus.disk import disk_problem

register = template.Library()


@register.filter
def percent(share: float | None, digits: int = 0) -> str:
    if share is None or share == "":
        return "–"
    return gettext("%(figure)s%%") % {"figure": floatformat(100 * share, digits)}


@register.filter
def chance(estimate: float | None, digits: int = 0) -> str:
    """An estimated probability, which rounding must not turn into a certainty."""
    return percent(estimate and min(estimate, 1 - 0.01 / 10**digits), digits)


@register.filter
def age(moment: datetime) -> str:
    return timesince(moment) if timezone.now() - moment >= timedelta(minutes=1) else gettext("under a minute")


@register.inclusion_tag("romulus/run_progress.html")
def run_progress(run: Run) -> dict[str, Any]:
    return {"run": run}


@register.inclusion_tag("romulus/worker_warning.html")
def worker_warning(queue: str) -> dict[str, Any]:
    """On a full disk, workers cannot record that they are alive."""
    return {"disk": disk_problem(), "missing": not Worker.objects.serve(queue)}
