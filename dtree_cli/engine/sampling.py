"""Dividing rows at random, with each class spread evenly over the parts."""

import numpy as np

from dtree_cli.model.table import Column, Ints


def _shuffled(target: Column, seed: int) -> Ints:
    """The rows sorted by target, and in random order among equals."""
    # RandomState's stream never changes, so a saved model's split can be made again.
    order = np.random.RandomState(seed).permutation(len(target.codes))
    return order[target.codes[order].argsort(kind="stable")]


def folds(target: Column, count: int, seed: int) -> list[Ints]:
    order = _shuffled(target, seed)
    return [np.sort(order[fold::count]) for fold in range(count)]


def held_out(target: Column, share: float, seed: int) -> Ints:
    order = _shuffled(target, seed)
    count = min(max(round(share * len(order)), 1), len(order) - 1)
    # Evenly spaced picks from a random start give each class its share, to within one row.
    start = np.random.RandomState(seed).random_sample()
    return np.sort(order[((np.arange(count) + start) * len(order) / max(count, 1)).astype(int)])


def others(rows: Ints, count: int) -> Ints:
    keep = np.ones(count, bool)
    keep[rows] = False
    return np.flatnonzero(keep)
