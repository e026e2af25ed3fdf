"""The matcher version in force, and the threshold that goes with it."""

import hashlib
from functools import cache

from correctness.models import System
from correctness.policy import policy_of
from matching.engine.model import DEFAULT_WEIGHTS, default_model
from matching.models import MatcherVersion, Matching


@cache
def shipped_digest() -> str:
    return hashlib.blake2b(DEFAULT_WEIGHTS.read_bytes(), digest_size=8).hexdigest()


def active_version() -> MatcherVersion:
    """The latest version that descends from the weights of this release."""
    latest = MatcherVersion.objects.filter(shipped=shipped_digest()).defer("correctness", "right").last()
    return latest or MatcherVersion.objects.create(shipped=shipped_digest(), weights=default_model().to_json())


def threshold_for(scoring: str, version: MatcherVersion) -> float | None:
    """A certificate only speaks for the blend and the version that it was measured on."""
    policy = policy_of(System.MATCHING)
    if scoring != Matching.Scoring.BLEND or policy.model_version != version.pk:
        policy.certificate = {}
    return policy.threshold
