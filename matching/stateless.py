"""Match two taxonomies without storing them."""

from collections.abc import Iterator, Sequence
from typing import Any

from matching.engine.matcher import Matcher
from matching.engine.model import Model, Scoring
from matching.engine.proposals import propose
from matching.files.items import Item, check_pair_size, leaves_of
from matching.outcomes import outcomes, rows
from matching.surveys import case_base
from matching.versions import active_version, threshold_for


def match(source: Sequence[Item], target: Sequence[Item], scoring: Scoring = "blend") -> Iterator[dict[str, Any]]:
    """One row per source leaf, from the labels and this installation's case base."""
    check_pair_size(len(source), len(target))
    version = active_version()
    model = Model.from_json(version.weights)
    matcher = Matcher(leaves_of(source), leaves_of(target), model.blend, scoring)
    proposals = propose(model, scoring, matcher.scores(matcher.survey(case_base()), {}))
    return rows(source, target, outcomes(proposals, {}, threshold_for(scoring, version, proposals)), version.pk)
