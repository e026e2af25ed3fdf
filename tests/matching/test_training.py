import json

import numpy as np
import pytest
from django.core.management import call_command

from matching.engine import evaluation
from matching.engine.leaves import Mapping
from matching.engine.model import MatcherModel, default_model
from matching.engine.training import AnyRight
from matching.files.mappings import read_folder
from tests.matching.samples import SOURCE, TARGET, as_csv


@pytest.fixture
def folder(tmp_path):
    for part in ("taxonomies", "matches"):
        (tmp_path / part).mkdir()
    (tmp_path / "taxonomies/target.csv").write_bytes(as_csv(TARGET))
    for name, start in (("a", 0), ("b", 1), ("c", 2)):
        (tmp_path / f"taxonomies/{name}.csv").write_bytes(as_csv(SOURCE[start:]))
        rows = ["S1,T1", "S2,T7", "S3,T7", "S4,T5", "S4,T6", "S5,T3"][start:]
        (tmp_path / f"matches/{name}__target.csv").write_text("\n".join(["source_code,target_code", *rows]))
    return tmp_path


def test_the_command_learns_the_same_features_as_the_shipped_weights(folder):
    call_command("train_matching_weights", folder, output=folder / "weights.json")
    learned, shipped = (
        MatcherModel.from_json(json.loads((folder / "weights.json").read_text())).blend,
        default_model().blend,
    )
    assert (learned.first.keys(), learned.second.keys()) == (shipped.first.keys(), shipped.second.keys())
    assert learned.first["analogy"] > 0


def test_a_held_out_mappings_answers_reach_neither_its_model_nor_its_scores(folder):
    first, *others = read_folder(folder)
    falsified = Mapping.of(first.name, first.source, first.target, first.pairs * [1, 0])
    honest, misled = (next(evaluation.leave_one_out([each, *others])) for each in (first, falsified))
    assert honest.model.to_json() == misled.model.to_json()
    np.testing.assert_array_equal(honest.rank().scores, misled.rank().scores)
    assert honest.rank().right.mean() > misled.rank().right.mean()


def test_cross_validation_gets_rows_in_the_order_that_it_asks_for(folder):
    groups, rank = evaluation.system(read_folder(folder), "paper")
    training, held_out = np.flatnonzero(groups == 0), np.flatnonzero(groups > 0)
    np.testing.assert_array_equal(rank(training, held_out[::-1]).scores, rank(training, held_out).scores[::-1])


def test_the_objectives_gradient_matches_finite_differences():
    scores, relevant = np.array([[0.3, -1.0, 2.0, 0.5]]), np.array([[True, True, False, False]])
    loss, gradient = AnyRight()(scores, relevant)
    numeric = [(AnyRight()(scores + step, relevant)[0] - loss)[0] / 1e-6 for step in 1e-6 * np.eye(4)]
    np.testing.assert_allclose(gradient[0], numeric, atol=1e-4)


def test_weights_of_another_format_are_refused():
    with pytest.raises(ValueError, match="another version"):
        MatcherModel.from_json(default_model().to_json() | {"format": 99})


def test_the_shipped_weights_still_fit_the_features(shared):
    """A guard against a feature drifting from its weight. The weights have seen these mappings: it is no measure."""
    mappings = read_folder(shared / "taxonomies")
    small = [mapping for mapping in mappings if len(mapping.source) < 100]
    held = [
        evaluation.HeldOut(each, [other for other in small if other is not each], default_model()) for each in small
    ]
    assert np.mean([each.rank().right.mean() for each in held]) > 0.75
