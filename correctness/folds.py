"""Cross-validation folds that keep each group, such as an offer and its reposts, on one side."""

from collections.abc import Hashable, Sequence

import numpy as np

Groups = np.ndarray | Sequence[Hashable]


def group_numbers(groups: Groups) -> np.ndarray:
    """Number the groups from 0, in order of first appearance."""
    numbers: dict[Hashable, int] = {}
    return np.array([numbers.setdefault(group, len(numbers)) for group in groups], dtype=int)


def first_of_each(groups: Groups) -> np.ndarray:
    """The position of each group's first member, in order."""
    return np.unique(group_numbers(groups), return_index=True)[1]


def grouped_folds(groups: Groups, folds: int = 5, seed: int = 0) -> list[tuple[np.ndarray, np.ndarray]]:
    """Training and held-out positions for each fold, of sizes as even as the groups allow.

    There are fewer folds when there are fewer groups, and none below two groups.
    """
    numbers = group_numbers(groups)
    sizes = np.bincount(numbers)
    if len(sizes) < 2:
        return []
    shuffled = np.random.default_rng(seed).permutation(len(sizes))
    loads, fold_of = [0] * min(folds, len(sizes)), np.empty(len(sizes), dtype=int)
    for group in shuffled[np.argsort(-sizes[shuffled], kind="stable")]:
        fold_of[group] = lightest = loads.index(min(loads))
        loads[lightest] += sizes[group]
    held_in = fold_of[numbers]
    return [(np.flatnonzero(held_in != fold), np.flatnonzero(held_in == fold)) for fold in range(len(loads))]
