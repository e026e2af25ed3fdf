"""The case base in the database, and the slow half of each matching's ranking, made in the background."""

import io
import uuid
from collections import defaultdict
from functools import lru_cache
from typing import cast

import numpy as np
from django.db import transaction
from django.db.models import Count, Max, QuerySet, Sum

from matching.engine.cases import Precedent
from matching.engine.leaves import Mapping
from matching.engine.matcher import FirstPass, Matcher, Proposal
from matching.engine.model import Scoring, default_model
from matching.files.items import leaves_of
from matching.files.mappings import Answers, answer_pairs
from matching.models import LeafDecision, Matching, StoredFirstPass, Taxonomy
from matching.rome import categorizer_version, rome_level, with_categorizer
from matching.versions import shipped_digest
from romulus.background import runs
from romulus.background.models import Run

FORMAT = 1


def case_base(leaving_out: int | None = None) -> list[Mapping]:
    """Every match that a person validated or imported. Automatic matches never enter it."""
    answers: dict[int, Answers] = defaultdict(dict)
    for matching_id, leaf, targets in LeafDecision.objects.standing().values_list("matching", "leaf", "targets"):
        if matching_id != leaving_out:
            answers[matching_id][leaf] = targets
    matchings = list(Matching.objects.summaries().filter(pk__in=answers).order_by("pk"))
    used = Taxonomy.objects.filter(pk__in={pk for each in matchings for pk in (each.source_id, each.target_id)})
    leaves = {taxonomy.pk: leaves_of(taxonomy.items) for taxonomy in used.iterator(chunk_size=20)}
    return [
        Mapping.of(str(each), leaves[each.source_id], leaves[each.target_id], answer_pairs(answers[each.pk]))
        for each in matchings
    ]


def prepare_if_stale(matching: Matching) -> None:
    """Start a first pass if there is none, or if the other matchings' decisions or the categorizer have changed."""
    if StoredFirstPass.objects.filter(matching=matching, made_from=_inputs(matching)).exists():
        return
    with transaction.atomic():
        row = Matching.objects.filter(pk=matching.pk)
        run_id = row.select_for_update().values_list("run", flat=True).first()
        if run_id is None or not Run.objects.unfinished().filter(pk=run_id).exists():
            row.update(run=runs.start("first_pass", {"matching": matching.pk}))
    matching.refresh_from_db(from_queryset=Matching.objects.with_relations())


def store_first_pass(matching: Matching, run: Run) -> None:
    made_from, mappings = _inputs(matching), case_base(leaving_out=matching.pk)
    run.report(0.2)
    first = _matcher(matching, matching.scoring).first_pass(mappings, explain=True)
    if level := _categorized_level(matching):
        first = with_categorizer(first, matching.source.items, matching.target.items, level)
    arrays = io.BytesIO()
    np.savez(arrays, scores=first.scores, recognised=first.recognised)
    stored = StoredFirstPass(matching=matching, made_from=made_from, scoring=matching.scoring, arrays=arrays.getvalue())
    stored.precedents = [list(found.items()) for found in first.precedents]
    stored.categorized, stored.threshold = first.categorized, first.threshold
    with transaction.atomic():
        run.report(0.9)
        if Matching.objects.select_for_update().filter(pk=matching.pk).exists():
            stored.save()


def usable(matching: Matching) -> QuerySet[StoredFirstPass]:
    """The matching's first pass, unless it has none that these weights can use."""
    return StoredFirstPass.objects.filter(matching=matching, made_from__startswith=_method(matching))


def current_token(matching: Matching) -> uuid.UUID | None:
    return usable(matching).values_list("token", flat=True).first()


@lru_cache(maxsize=4)
def load_first_pass(matching_id: int, token: uuid.UUID) -> tuple[Matcher, FirstPass]:
    """The token only keys the cache: should a newer first pass have just landed, it is the one to use."""
    stored = StoredFirstPass.objects.select_related("matching").get(pk=matching_id)
    arrays = np.load(io.BytesIO(stored.arrays), allow_pickle=False)
    precedents = [{target: Precedent(*case) for target, case in found} for found in stored.precedents]
    categorized = [Proposal(*proposal) for proposal in stored.categorized]
    first = FirstPass(arrays["scores"], arrays["recognised"], precedents, categorized, stored.threshold)
    return _matcher(stored.matching, stored.scoring), first


def _matcher(matching: Matching, scoring: str) -> Matcher:
    source, target = leaves_of(matching.source.items), leaves_of(matching.target.items)
    return Matcher(source, target, default_model().blend, cast(Scoring, scoring))


def _categorized_level(matching: Matching) -> str | None:
    blended = matching.scoring == Matching.Scoring.BLEND
    return rome_level(matching.target.items, matching.target.edition) if blended else None


def _method(matching: Matching) -> str:
    return f"{FORMAT}:{shipped_digest()}:{matching.scoring}:"


def _inputs(matching: Matching) -> str:
    others = Matching.objects.exclude(pk=matching.pk).filter(revision__gt=0)
    state = others.aggregate(Count("pk"), Max("pk"), Sum("revision"))
    level = _categorized_level(matching)
    categorizer = [categorizer_version(level)] if level else []
    return _method(matching) + ":".join(map(str, [*state.values(), *categorizer]))
