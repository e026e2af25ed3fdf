"""Suggestions as people read them: what each category is, and why the model thought of it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from categorizer.router import Router
from offers.models import Offer
from offers.records import OfferText
from ontology.catalogue import active_catalogue
from ontology.outline import definitions, job_index
from ranking.terms import term_spans, terms

SIMILAR_OFFERS = 3


class Passage(NamedTuple):
    """A piece of an offer's field, with the suggested categories that it counted for (none, for most)."""

    text: str
    codes: tuple[str, ...]


@dataclass(frozen=True)
class SimilarOffer:
    id: int
    title: str
    similarity: float


@dataclass(frozen=True)
class ExplainedSuggestion:
    code: str
    label: str
    domain: str
    definition: str
    job_title: str  # the job's closest to the offer's title; empty when none is close
    words: tuple[str, ...]  # the weightiest first
    similar_offers: tuple[SimilarOffer, ...]
    rome4_code: str = ""
    rome4_label: str = ""
    lexicon_title: str = ""  # French or English, when one is closer to the offer's title than any of the ROME's

    @property
    def closest_title(self) -> str:
        """Empty when it would only repeat the job's name."""
        title = self.lexicon_title or self.job_title
        return "" if title == self.rome4_label else title


def explain(
    text: OfferText,
    codes: Iterable[str],
    *,
    router: Router | None = None,
    group: int | None = None,
    jobs: Sequence[str] = (),
) -> list[ExplainedSuggestion]:
    """Explain these categories, in order. Give a stored offer's `group`, or its own validation would be shown.

    `jobs` are the ROME 4.0 jobs already chosen for it, a person's first. The model finds those that are missing.
    """
    catalogue, model = active_catalogue(), (router or Router.current()).model
    # An offer that waits to be scored again may still hold codes of the edition before.
    codes = [code for code in codes if code in catalogue.labels]
    explanations, index = model.explain(text, codes), job_index(catalogue)
    if missing := [code for code in codes if len(index.within(code)) > 1 and not catalogue.job_in(code, jobs)]:
        jobs = [*jobs, *model.jobs([text], [missing])[0]]
    chosen = {code: index.job(code, text.title, jobs) for code in codes}
    # The model keeps ids alone, so an offer deleted or corrected since training vanishes from here.
    keys = [key for explanation in explanations for key, _ in explanation.neighbours]
    rows = Offer.objects.filter(pk__in=keys, status=Offer.Status.VALIDATED).values_list("pk", "code", "title", "group")
    titles = {(key, code): title for key, code, title, its_group in rows if its_group != group}
    return [
        ExplainedSuggestion(
            code=found.code,
            label=catalogue.labels[found.code],
            domain=catalogue.domain_of(found.code),
            definition=definitions(catalogue)[found.code],
            job_title=index.job_title(found.code, job, text.title).label if found.job_title else "",
            words=found.words,
            similar_offers=tuple(
                SimilarOffer(key, titles[key, found.code], round(similarity, 4))
                for key, similarity in found.neighbours
                if (key, found.code) in titles
            )[:SIMILAR_OFFERS],
            rome4_code=job.code,
            rome4_label=job.label if job.code else "",
            lexicon_title=found.job_title.label if found.job_title and not found.job_title.code else "",
        )
        for found in explanations
        for job in [chosen[found.code]]
    ]


def highlight(text: OfferText, suggestions: Sequence[ExplainedSuggestion]) -> dict[str, list[Passage]]:
    """Cut each field into passages that join back into it. Offsets would not survive JavaScript's UTF-16."""
    counted = {suggestion.code: set(terms(" ".join(suggestion.words))) for suggestion in suggestions}
    return {field: _passages(content, counted) for field, content in text._asdict().items()}


def _passages(content: str, counted: dict[str, set[str]]) -> list[Passage]:
    passages, done = [], 0
    for start, end, term in term_spans(content):
        if start >= done and (codes := tuple(code for code, its_terms in counted.items() if term in its_terms)):
            passages += [Passage(content[done:start], ()), Passage(content[start:end], codes)]
            done = end
    return [passage for passage in (*passages, Passage(content[done:], ())) if passage.text]
