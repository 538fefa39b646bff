"""Dividing rows at random, with each class spread evenly over the parts."""

from dataclasses import dataclass

import numpy as np

from dtree_cli.model.table import Column, Ints, Table


@dataclass(frozen=True)
class Sample:
    """Some rows, with their numbers in the file, and any that were set aside from them."""

    table: Table
    lines: Ints
    held_out: "Sample | None" = None

    def divided(self, share: float | None, seed: int) -> "Sample":
        if not share:
            return self
        held = held_out(self.table.target, share, seed)
        rest = others(held, self.table.rows)
        return Sample(
            self.table.take(rest), self.lines[rest], Sample(self.table.take(held), self.lines[held])
        )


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
