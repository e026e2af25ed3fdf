"""Keeps a matching's suggestions and automatic matches in step with its decisions, its survey and the threshold."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from django.utils.translation import gettext as _

from matching.engine.cases import Precedent
from matching.engine.leaves import NO_EQUIVALENT
from matching.engine.model import Model
from matching.engine.proposals import Proposal, propose
from matching.files.mappings import Answers
from matching.models import Matching
from matching.outcomes import Outcome, State, outcomes, rows
from matching.surveys import current_token, load_survey
from matching.versions import active_version, threshold_for


@dataclass(frozen=True)
class Snapshot:
    matching: Matching
    answers: Answers
    outcomes: list[Outcome]

    def rows(self) -> Iterator[dict[str, Any]]:
        matching = self.matching
        return rows(matching.source.items, matching.target.items, self.outcomes, matching.model_version_id)

    def precedents(self, leaf: int) -> dict[int, Precedent]:
        """The earlier case behind each target that has one: the closer of a decision here and a case from elsewhere."""
        token = current_token(self.matching)
        if not token:
            return {}
        matcher, survey = load_survey(self.matching.pk, token)
        found = dict(survey.precedents[leaf])
        for other, likeness in matcher.alike(leaf):
            for target in self.answers.get(other, []):
                if target not in found or likeness > found[target].strength:
                    labels = matcher.source[other].label, matcher.target[target].label
                    found[target] = Precedent(*labels, _("this matching"), round(likeness, 3))
        return found


def refresh(matching_id: int) -> Snapshot:
    """Rank again if anything has changed. No lock is held meanwhile: a result that is overtaken is just not stored."""
    matching = Matching.objects.select_related("source", "target").get(pk=matching_id)
    answers, version, token = matching.decisions.answers(), active_version(), current_token(matching)
    before = (matching.ranked_from, matching.threshold, matching.counts)
    made_from = f"{matching.revision}:{version.pk}:{token}"
    if token and made_from != matching.ranked_from:
        matcher, survey = load_survey(matching.pk, token)
        decisions = {leaf: targets[0] if targets else NO_EQUIVALENT for leaf, targets in answers.items()}
        matching.proposals = propose(
            Model.from_json(version.weights), matcher.scoring, matcher.scores(survey, decisions)
        )
        matching.ranked_from, matching.model_version = made_from, version
    proposals = [Proposal(*stored) for stored in matching.proposals] if token else []
    matching.threshold = threshold_for(matching.scoring, version, proposals)
    found = outcomes(proposals or [None] * matching.source.size, answers, matching.threshold)
    counted = Counter(outcome.state for outcome in found)
    matching.counts = {state.value: counted[state] for state in State}
    if before != (matching.ranked_from, matching.threshold, matching.counts):
        changed = ("proposals", "ranked_from", "model_version_id", "threshold", "counts")
        unchanged = Matching.objects.filter(pk=matching.pk, revision=matching.revision)
        unchanged.update(**{name: getattr(matching, name) for name in changed})
    return Snapshot(matching, answers, found)
