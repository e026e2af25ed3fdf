"""Trains a model version on Γ, and decides whether it replaces the active one."""

import hashlib
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

from django.conf import settings
from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Max
from django.utils.translation import gettext

from categorizer.assessments import ValidationOutcome, figures, outcome_of, outcomes, store_outcomes
from categorizer.models import ModelData, ModelVersion
from categorizer.rules import follow_edition
from categorizer.scheduling import request_forgetting
from categorizer.threshold import activate_version
from categorizer.versions import active_version
from offers.models import Decision
from offers.standing import resettle_decided
from offers.validations import Validation, judged_texts, validations
from ontology.catalogue import catalogue_of
from ontology.editions import active_edition, edition_record
from ontology.models import Edition
from romulus.background import runs
from romulus.background.models import Queue, Run
from romulus.errors import UserError

if TYPE_CHECKING:
    from categorizer.engine import Model

DEFAULT_RANKER = "full"


def request_training(user: User | None = None, *, ranker: str | None = None, objective: str | None = None) -> Run:
    """Start training in the background, unless the same training is already under way."""
    params = {"ranker": ranker, "objective": objective}
    under_way = (run for run in Run.objects.unfinished().filter(kind="train") if run.params == params)
    return next(under_way, None) or runs.start("train", params, queue=Queue.TRAINING, user=user)


def run_training(run: Run) -> dict[str, Any]:
    version = train_version(**run.params, user=run.started_by, progress=run.report)
    return {"version": version.pk if version else None}


def train_if_due() -> None:
    """Due after RETRAIN_AFTER new decisions or a tenth of Γ, whichever is more: each weighs less in a large Γ."""
    latest = ModelVersion.objects.latest("pk")
    fresh = Decision.objects.standing().filter(pk__gt=latest.last_decision)
    if not settings.RETRAIN_AFTER or fresh.count() < max(settings.RETRAIN_AFTER, latest.validations // 10):
        return
    # A training that found nothing new, or failed, is not tried again until someone decides something.
    if not Run.objects.filter(kind="train", created_at__gt=fresh.latest("pk").created_at).exists():
        request_training()


def train_version(
    *,
    ranker: str | None = None,
    objective: str | None = None,
    user: User | None = None,
    progress: Callable[[float], None] = lambda share: None,
    replacing: bool = False,
) -> ModelVersion | None:
    """Return the new version, active or not, or None if nothing changed since the last training.

    With `replacing`, the version in use must go, so the new one is activated even if it is worse.
    """
    from categorizer.engine import Example, train

    edition, current = active_edition(), active_version()
    last_decision = Decision.objects.aggregate(last=Max("pk", default=0))["last"]
    judged = list(judged_texts(validations(catalogue_of(edition.pk))))
    last_decision = max([last_decision, *(validation.decision_id for validation, _ in judged)])
    base, named = [validation for validation, _ in judged], bool(ranker or objective or replacing)
    digest = _digest(base)
    if not named and current.ranker == DEFAULT_RANKER and current.base_digest == digest:
        return None
    training = train(
        edition_record(edition),
        [Example(v.offer_id, text, v.codes, v.group) for v, text in judged],
        ranker=ranker or DEFAULT_RANKER,
        objective=objective,
        progress=lambda share: progress(0.9 * share),
    )
    found = [outcome_of(v, prediction) for v, prediction in zip(base, training.out_of_fold, strict=True)]
    current = active_version()
    comparison = _compare(found, outcomes(current, base)) | {"version": current.pk}
    if current.edition_id != edition.pk:
        outcome = ModelVersion.Outcome.OUTDATED
    elif named:
        outcome = ModelVersion.Outcome.REPLACING if replacing else ModelVersion.Outcome.NAMED
    else:
        outcome = (
            ModelVersion.Outcome.NO_WORSE if comparison["won"] >= comparison["lost"] else ModelVersion.Outcome.WORSE
        )
    content = training.model.to_bytes()
    memorised = training.model.has_seen([text for _, text in judged]).tolist()
    with transaction.atomic():
        progress(0.95)
        version = _store(
            training.model,
            content,
            edition=edition,
            validations=len(base),
            base_digest=digest,
            last_decision=last_decision,
            figures=figures(found),
            comparison=comparison,
            outcome=outcome,
            created_by=user,
        )
        store_outcomes(version, found, memorised)
        if outcome not in (ModelVersion.Outcome.OUTDATED, ModelVersion.Outcome.WORSE):
            activate_version(version, user)
    # Offers may have been deleted meanwhile, before there was this version to erase.
    kept = set(Decision.objects.filter(pk__lte=last_decision).values_list("pk", "offer"))
    if deleted := [v.decision_id for v in base if (v.decision_id, v.offer_id) not in kept]:
        request_forgetting(min(deleted))
    return version


def has_older_weights(version: ModelVersion) -> bool:
    from categorizer.engine.weights import weights_digest

    return not version.base_digest.startswith(weights_digest())


def check_choices(ranker: str | None, objective: str | None) -> None:
    from categorizer.engine import RANKERS
    from ranking.objectives import OBJECTIVES

    for name, choices in ((ranker, RANKERS), (objective, OBJECTIVES)):
        if name and name not in choices:
            raise UserError(
                gettext("“%(name)s” is not one of: %(choices)s.") % {"name": name, "choices": ", ".join(choices)}
            )


def adopt_edition(edition: Edition) -> None:
    """Rank with the default weights at once, then learn again from the validations that carry over."""
    from categorizer.engine import train

    model = train(edition_record(edition), []).model
    version = _store(
        model,
        model.to_bytes(),
        edition=edition,
        validations=0,
        base_digest=_digest([]),
        outcome=ModelVersion.Outcome.DEFAULT,
    )
    follow_edition(catalogue_of(edition.pk))
    resettle_decided(catalogue_of(edition.pk))
    activate_version(version)
    if Decision.objects.standing().exists():
        # A run of its own: one that is under way is learning the edition before.
        runs.start("train", {"ranker": None, "objective": None}, queue=Queue.TRAINING)


def _compare(candidate: Sequence[ValidationOutcome], current: Sequence[ValidationOutcome]) -> dict[str, int]:
    """On the same offers, none seen by either version: how many only the candidate gets right, and the reverse."""
    was_right = {outcome.validation.group: outcome.right for outcome in current}
    pairs = [(o.right, was_right[o.validation.group]) for o in candidate if o.validation.group in was_right]
    return {"offers": len(pairs), "won": pairs.count((True, False)), "lost": pairs.count((False, True))}


def _digest(base: Sequence[Validation]) -> str:
    """Of all that a training starts from: the default weights, then Γ."""
    from categorizer.engine.weights import weights_digest

    decisions = repr([validation.decision_id for validation in base])
    return weights_digest() + hashlib.sha256(decisions.encode()).hexdigest()[:32]


def _store(model: "Model", content: bytes, **details: Any) -> ModelVersion:
    version = ModelVersion.objects.create(
        ranker=model.ranker,
        objective=model.objective,
        estimator=model.estimator_name,
        field_weights=model.field_weights.tolist(),
        cautious_threshold=model.cautious_threshold,
        **details,
    )
    ModelData.objects.create(version=version, content=content)
    return version
