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
    if (count := numbers.max(initial=-1) + 1) < 2:
        return []
    from sklearn.model_selection import GroupKFold  # slow to import

    # Its own shuffling would even out the numbers of groups rather than of rows.
    shuffled = count - np.random.default_rng(seed).permutation(count).argsort()
    return list(GroupKFold(min(folds, count)).split(numbers, groups=shuffled[numbers]))
