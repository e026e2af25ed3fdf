import numpy as np
import pytest

from categorizer.engine.network import Lists, Network, Schedule
from ranking.objectives import OBJECTIVES

generator = np.random.default_rng(0)
LISTS = Lists(generator.normal(size=(300, 6, 3)), generator.normal(size=(300, 2)))


def network(seed=0):
    return Network(*(5 * values.astype(float) for values in Network.random(LISTS, 8, seed).parameters))


@pytest.mark.parametrize("name", ["pointwise", "ranknet", "listwise"])
def test_gradients_match_finite_differences(name):
    lists, relevant, checked = LISTS.take(np.arange(4)), np.eye(4, 6, dtype=bool), network()
    _, gradients = checked.gradients(lists, relevant, OBJECTIVES[name])
    for values, gradient in zip(checked.parameters, gradients, strict=True):
        direction = generator.normal(size=values.shape)
        values += 1e-6 * direction
        above, _ = checked.gradients(lists, relevant, OBJECTIVES[name])
        values -= 2e-6 * direction
        below, _ = checked.gradients(lists, relevant, OBJECTIVES[name])
        assert (above - below) / 2e-6 == pytest.approx((gradient * direction).sum(), rel=1e-3, abs=1e-6)


def test_it_learns_what_no_linear_ranker_can():
    best = (LISTS.features[:, :, 0] * np.sign(LISTS.context[:, :1])).argmax(axis=1)
    start = network()
    fitted = start.fit(LISTS, np.eye(6, dtype=bool)[best], OBJECTIVES["listwise"], Schedule(60, 0.1, 0), start)
    assert (fitted.scores(LISTS).argmax(axis=1) == best).mean() > 0.8


def test_an_average_network_gives_the_mean_of_its_members_scores():
    members = [network(seed) for seed in range(3)]
    expected = np.mean([member.scores(LISTS) for member in members], axis=0)
    np.testing.assert_allclose(Network.average(members).scores(LISTS), expected, atol=1e-9)
