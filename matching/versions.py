"""The matcher version in force, and the threshold that goes with it."""

import hashlib
from collections.abc import Sequence
from functools import cache

from correctness.models import Policy, System
from correctness.policy import policy_of
from matching.engine.matcher import Proposal, lowest_safe_threshold
from matching.engine.model import DEFAULT_WEIGHTS, default_model
from matching.models import MatcherVersion, Matching


@cache
def shipped_digest() -> str:
    return hashlib.blake2b(DEFAULT_WEIGHTS.read_bytes(), digest_size=8).hexdigest()


def active_version() -> MatcherVersion:
    """The latest version that descends from the weights of this release."""
    latest = MatcherVersion.objects.filter(shipped=shipped_digest()).defer("correctness", "right").last()
    return latest or MatcherVersion.objects.create(shipped=shipped_digest(), weights=default_model().to_json())


def threshold_for(
    scoring: str, version: MatcherVersion, proposals: Sequence[Proposal], categorizers: float | None = None
) -> float | None:
    """The policy's threshold, raised where a certificate earned on easier mappings would let too much through.

    Where Ĉ is the categorizer's, so is the threshold, unless an admin has set one or turned automation off.
    """
    policy = policy_of(System.MATCHING)
    if categorizers is not None and policy.mode not in (Policy.Mode.OFF, Policy.Mode.MANUAL):
        return categorizers
    # A certificate only speaks for the blend and the version that it was measured on.
    if scoring != Matching.Scoring.BLEND or policy.model_version != version.pk:
        policy.certificate = {}
    if policy.certified:
        return max(policy.certificate["threshold"], lowest_safe_threshold(proposals, policy.target_precision))
    return policy.threshold
