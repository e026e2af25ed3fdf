"""Erases the model versions that learned from deleted offers, and those too old to be wanted back.

A version holds the stems and title words of its validations. Its line in the list stays, since assignments name it.
"""

from collections.abc import Collection

from django.db import transaction

from categorizer.models import Assessment, ModelData, ModelVersion
from categorizer.training import train_version
from categorizer.versions import active_version
from ranking.objectives import OBJECTIVES
from romulus.background.models import Run

KEPT_VERSIONS = 10  # the latest, beside the one in use


def run_forgetting(run: Run) -> None:
    """The version in use goes on answering until its replacement is ready."""
    learned = ModelVersion.objects.filter(validations__gt=0, last_decision__gte=run.params["first"])
    tainted = list(learned.values_list("pk", flat=True))
    while (current := active_version()).pk in tainted:
        named = current.outcome != ModelVersion.Outcome.NO_WORSE and current.objective in OBJECTIVES
        objective = current.objective if named else None
        train_version(ranker=current.ranker, objective=objective, progress=run.report, replacing=True)
    _erase(tainted)


def prune_versions() -> None:
    _erase(list(ModelData.objects.order_by("-pk").values_list("pk", flat=True)[KEPT_VERSIONS:]))


@transaction.atomic
def _erase(numbers: Collection[int]) -> None:
    idle = list(ModelVersion.objects.select_for_update(no_key=True).filter(pk__in=numbers, active=False))
    ModelData.objects.filter(version__in=idle).delete()
    Assessment.objects.filter(version__in=idle).delete()
