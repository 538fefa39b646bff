"""Splits that have been scored, as arrays, so that only the winners become objects."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from dtree_cli.engine.counting import C45_ROUNDING, Block, run_starts
from dtree_cli.engine.criteria import entropy
from dtree_cli.model.table import Floats, Ints
from dtree_cli.model.tree import Split

BARRED = -np.inf  # the gain of a split that leaves a branch too small


@dataclass(frozen=True)
class Trials:
    """Splits in the order in which they were tried, with those of one slot together."""

    slot: Ints
    gain: Floats
    first: Floats  # the table of the rows on one side; for a cut, the first
    details: tuple[Ints, ...]
    build: Callable[..., Split]  # from a slot and its details

    def __getitem__(self, which: Ints) -> "Trials":
        details = tuple(detail[which] for detail in self.details)
        return Trials(self.slot[which], self.gain[which], self.first[:, which], details, self.build)

    def best(self, tolerance: float) -> "Trials":
        """The first of the best splits in each slot."""
        starts = run_starts(self.slot)
        top = np.maximum.reduceat(self.gain, starts) - tolerance
        leading = np.flatnonzero(self.gain >= top.repeat(np.diff(starts, append=len(self.slot))))
        return self[leading[run_starts(self.slot[leading])]]

    def splits(self) -> list[Split]:
        return list(map(self.build, self.slot.tolist(), *(d.tolist() for d in self.details)))


class Judge:
    """Scores two-way splits in the slots of a block."""

    def __init__(self, block: Block, blanks: Floats) -> None:
        self.block, self.batch, self.blanks = block, block.batch, blanks
        self.known = block.total - blanks
        method = self.batch.method
        # C4.5 scores the known rows alone. Otherwise blanks join one side or the other.
        self.joining = not method.c45 and bool(blanks.any())
        self.before = self.batch.cost(self.known if method.c45 else block.total)
        self.least = np.full(block.slots, float(method.min_leaf))

    def gains(self, slot: Ints, first: Floats, second: Floats, bounding: bool = False) -> Floats:
        """The gain with blanks on the first side and, if that differs, on the second."""
        cost, size = self.batch.cost, self.batch.size
        sides = [(first, second)]
        if self.joining:
            blanks = self.blanks.take(slot, axis=1)
            sides = [(first + blanks, second), (first, second + blanks)]
        gains = np.array([cost(one) + cost(other) for one, other in sides])
        np.subtract(self.before[slot], gains, out=gains)
        gains /= self.block.rows[slot]
        if not bounding:
            least = self.least[slot] - C45_ROUNDING
            for gain, (one, other) in zip(gains, sides, strict=True):
                np.putmask(gain, np.minimum(size(one), size(other)) < least, BARRED)
        return gains

    def score(self, slot: Ints, first: Floats) -> tuple[Floats, Floats, Ints]:
        """For known rows on the first side: the gain, that side's table, and the blanks' side."""
        gains = self.gains(slot, first, self.known.take(slot, axis=1) - first)
        if not self.joining:
            return gains[0], first, np.broadcast_to(np.intp(-1), gains[0].shape)
        second = gains[1] > gains[0] + self.batch.tolerance
        side = np.where(self.batch.size(self.blanks)[slot] > 0, second, -1)
        first = first + self.blanks.take(slot, axis=1) * (side == 0)
        return np.where(second, gains[1], gains[0]), first, side

    def split_info(self, trials: Trials) -> Floats:
        """The entropy of the branch sizes. C4.5 counts its blanks as one more branch."""
        rows, first = self.block.rows[trials.slot], self.batch.size(trials.first)
        apart = self.batch.size(self.blanks)[trials.slot] * self.batch.method.c45
        return entropy(np.array([first, rows - apart - first, apart])) / rows


@dataclass(frozen=True)
class Search:
    """What trying a block's columns gave."""

    trials: list[Trials]
    values: Ints  # in each slot: the distinct values that a split could tell apart
    choices: Ints  # in each slot: the cuts on offer, or the values to be made into two subsets
    split_info: Callable[[Trials], Floats]
