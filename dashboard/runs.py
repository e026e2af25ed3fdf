"""The background work that admins start and follow: training, roll-backs and recalls."""

from typing import Any

from django.contrib.auth.models import User
from django.db.models import Q
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from categorizer.models import ModelVersion
from categorizer.threshold import activate_version
from categorizer.versions import check_not_erased
from ontology.editions import active_edition
from romulus.background import runs
from romulus.background.models import Queue, Run
from romulus.errors import UserError

MODEL_KINDS = ("train", "activate")
LISTED = 10
KIND_NAMES = {
    "train": _("Training"),
    "forget": _("Training"),
    "activate": _("Activation"),
    "recall": _("Recall"),
    "score": _("Scoring"),
    "rescore": _("Scoring"),
    "refile": _("Scoring"),
    "import": _("Import"),
    "delete_import": _("Deletion"),
    "export": _("Export of a file"),
}


def request_activation(version: ModelVersion, user: User) -> Run:
    """In the background, as the version must first be tried on every validation made since it was trained."""
    if version.edition_id != active_edition().pk:
        raise UserError(gettext("This version was trained for another edition of the ROME."))
    check_not_erased(version)
    return runs.start("activate", {"version": version.pk}, queue=Queue.TRAINING, user=user)


def run_activation(run: Run) -> dict[str, Any]:
    activate_version(ModelVersion.objects.get(pk=run.params["version"]), run.started_by)
    return run.params


def latest_model_run() -> Run | None:
    """The training or activation under way, or else the last one."""
    about_models = Run.objects.filter(kind__in=MODEL_KINDS)
    return about_models.unfinished().order_by("pk").first() or about_models.order_by("pk").last()


def recent_runs() -> list[tuple[Any, Run]]:
    """What admins started, and whatever failed, each with its name."""
    shown = Run.objects.filter(Q(kind__in=[*MODEL_KINDS, "recall"]) | Q(state=Run.State.FAILED))
    latest = shown.select_related("started_by").defer("params").order_by("-pk")[:LISTED]
    return [(KIND_NAMES.get(run.kind, run.kind), run) for run in latest]
