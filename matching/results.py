"""Where each source leaf stands, kept in step with the decisions, the first pass and the threshold."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, NamedTuple

from django.db import models
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from matching.engine.cases import Precedent
from matching.engine.leaves import NO_EQUIVALENT
from matching.engine.matcher import FirstPass, Matcher, Proposal, propose, propose_with
from matching.engine.model import MatcherModel, Scoring
from matching.files.items import Item, check_pair_size, leaves_of
from matching.files.mappings import Answers
from matching.first_pass import case_base, current_token, load_first_pass, store_first_pass, usable
from matching.models import Matching
from matching.rome import rome_level, with_categorizer
from matching.versions import active_version, threshold_for
from romulus.answers import SUGGESTIONS
from romulus.background.models import Run


class State(models.TextChoices):
    REVIEW = "review", _("To review")
    AUTO = "auto", _("Automatic")
    VALIDATED = "validated", _("Validated")
    NO_EQUIVALENT = "no_category", _("No equivalent")
    PENDING = "pending", _("Pending")


class LeafOutcome(NamedTuple):
    state: State
    target: int | None  # for a leaf to review, the first suggestion
    correctness: float
    suggestions: list[tuple[int, float]]


def outcomes(proposals: Sequence[Proposal | None], answers: Answers, threshold: float | None) -> list[LeafOutcome]:
    """A person's answer comes first. A leaf that has not been ranked yet has no proposal."""
    found = []
    for leaf, proposal in enumerate(proposals):
        correctness, suggestions = proposal or (0.0, [])
        if leaf in answers:
            state, target = State.VALIDATED if answers[leaf] else State.NO_EQUIVALENT, next(iter(answers[leaf]), None)
        elif not suggestions:
            state, target = State.REVIEW if proposal else State.PENDING, None
        else:
            sure = threshold is not None and correctness > threshold
            state, target = State.AUTO if sure else State.REVIEW, suggestions[0][0]
        found.append(LeafOutcome(state, target, correctness, suggestions))
    return found


def rows(
    source: Sequence[Item], target: Sequence[Item], found: Sequence[LeafOutcome], model: int | None
) -> Iterator[dict[str, Any]]:
    for item, outcome in zip(source, found, strict=True):
        match = None if outcome.target is None else target[outcome.target]
        yield {
            "id": item.code,
            "title": item.label,
            "code": match and match.code,
            "label": match and match.label,
            "correctness": outcome.correctness,
            "decision": outcome.state.value,
            "model": model,
            "suggestions": [
                {"code": target[position].code, "label": target[position].label, "score": score}
                for position, score in outcome.suggestions[:SUGGESTIONS]
            ],
        }


@dataclass(frozen=True)
class MatchingResults:
    matching: Matching
    answers: Answers
    outcomes: list[LeafOutcome]

    def rows(self) -> Iterator[dict[str, Any]]:
        """As `match` gives them, and then the other targets and the decision, where a person took one."""
        matching, targets = self.matching, self.matching.target.items
        standing = matching.decisions.standing().values_list("leaf", "key", "user__username")
        decided = {leaf: {"token": key, "decided_by": name} for leaf, key, name in standing if leaf in self.answers}
        for leaf, row in enumerate(rows(matching.source.items, targets, self.outcomes, matching.model_version_id)):
            others = [targets[target] for target in self.answers.get(leaf, [])[1:]]
            row |= {"other_codes": [item.code for item in others], "other_labels": [item.label for item in others]}
            yield row | decided.get(leaf, {"token": None, "decided_by": None})

    def precedents(self, leaf: int) -> dict[int, Precedent]:
        """The earlier case behind each target that has one: the closer of a decision here and a case from elsewhere."""
        token = current_token(self.matching)
        if not token:
            return {}
        matcher, first = load_first_pass(self.matching.pk, token)
        found = dict(first.precedents[leaf])
        for other, likeness in matcher.alike(leaf):
            for target in self.answers.get(other, []):
                if target not in found or likeness > found[target].strength:
                    labels = matcher.source[other].label, matcher.target[target].label
                    found[target] = Precedent(*labels, gettext("this matching"), round(likeness, 3))
        return found


def refresh(matching_id: int) -> MatchingResults:
    """Rank again if anything has changed. No lock is held meanwhile: a result that is overtaken is just not stored."""
    matching = Matching.objects.with_relations().get(pk=matching_id)
    answers, version = matching.decisions.answers(), active_version()
    token, categorizers_threshold = usable(matching).values_list("token", "threshold").first() or (None, None)
    before = (matching.ranked_from, matching.threshold, matching.counts)
    made_from = f"{matching.revision}:{version.pk}:{token}"
    proposals = []
    if token:
        if made_from != matching.ranked_from:
            matcher, first = load_first_pass(matching.pk, token)
            matching.proposals = _rank(MatcherModel.from_json(version.weights), matcher, first, answers)
            matching.ranked_from, matching.model_version = made_from, version
        proposals = [Proposal(*stored) for stored in matching.proposals]
    matching.threshold = threshold_for(matching.scoring, version, proposals, categorizers_threshold)
    found = outcomes(proposals or [None] * matching.source.size, answers, matching.threshold)
    counted = Counter(outcome.state for outcome in found)
    matching.counts = {state.value: counted[state] for state in State}
    if before != (matching.ranked_from, matching.threshold, matching.counts):
        changed = ("proposals", "ranked_from", "model_version_id", "threshold", "counts")
        unchanged = Matching.objects.filter(pk=matching.pk, revision=matching.revision)
        unchanged.update(**{name: getattr(matching, name) for name in changed})
    return MatchingResults(matching, answers, found)


def run_first_pass(run: Run) -> None:
    with suppress(Matching.DoesNotExist):  # it may be deleted at any moment
        store_first_pass(Matching.objects.get(pk=run.params["matching"]), run)
        refresh(run.params["matching"])


def match(source: Sequence[Item], target: Sequence[Item], scoring: Scoring = "blend") -> Iterator[dict[str, Any]]:
    """One row per source leaf, from the labels and this installation's case base. Nothing is stored."""
    check_pair_size(len(source), len(target))
    version = active_version()
    model = MatcherModel.from_json(version.weights)
    matcher = Matcher(leaves_of(source), leaves_of(target), model.blend, scoring)
    first = matcher.first_pass(case_base())
    if scoring == Matching.Scoring.BLEND and (level := rome_level(target)):
        first = with_categorizer(first, source, target, level)
    proposals = _rank(model, matcher, first, {})
    threshold = threshold_for(scoring, version, proposals, first.threshold)
    return rows(source, target, outcomes(proposals, {}, threshold), version.pk)


def _rank(model: MatcherModel, matcher: Matcher, first: FirstPass, answers: Answers) -> list[Proposal]:
    decisions = {leaf: targets[0] if targets else NO_EQUIVALENT for leaf, targets in answers.items()}
    scores = matcher.second_pass(first, decisions)
    return propose_with(first.categorized, scores) if first.categorized else propose(model, matcher.scoring, scores)
