"""Released functions of the ranker, on today's engine."""

from scipy.sparse import csr_array

from categorizer.engine import format_one
from categorizer.engine.defaults import fit_networks
from categorizer.engine.features import FEATURES, Batch, Described
from categorizer.engine.index import CategoryIndex
from categorizer.engine.network import Network
from categorizer.engine.precedents import Precedents
from categorizer.engine.reading import Readings
from categorizer.engine.training_data import Shortlists
from ranking.postings import Postings


def learn_networks(lessons: Shortlists) -> tuple[Network, ...]:
    return fit_networks(lessons)


def describe(
    readings: Readings,
    vectors: list[csr_array],
    catalogue: CategoryIndex,
    folded: list[Postings],
    precedents: Precedents,
) -> Described:
    if catalogue.text:
        return Batch(readings, catalogue, precedents).describe(FEATURES)
    return format_one.describe(readings, vectors, catalogue, folded, precedents)
