"""Splitting numbers at a threshold."""

from decimal import Decimal
from functools import partial

import numpy as np

from dtree_cli.engine.counting import C45_ROUNDING, Block, Groups
from dtree_cli.engine.trials import BARRED, Judge, Search, Trials
from dtree_cli.model.table import Column, Floats
from dtree_cli.model.tree import Split
from dtree_cli.model.values import DAY

C45_GAP = 1e-5  # J48 does not cut between values that are closer than this


def try_cuts(block: Block) -> Search:
    groups, blanks = block.without_blanks(block.groups())
    return scan(Judge(block, blanks), groups, groups.running())


def scan(judge: Judge, groups: Groups, below: Floats) -> Search:
    """Score the cut after each value, given the table of known rows up to that value.

    After a slot's last value only blanks are left, so that cut is blank against not blank.
    """
    block, batch, slot = judge.block, judge.batch, groups.slot
    if batch.method.c45:
        a_tenth_per_class = 0.1 * batch.size(judge.known) / batch.height
        judge.least = np.maximum(judge.least, np.minimum(a_tenth_per_class, 25))
    gain, first, side = judge.score(slot, below)
    following = np.roll(groups.code, -1)
    following[groups.starts - 1] = -1
    if batch.method.c45:
        _bar_narrow_gaps(block, groups, gain)
    build = partial(_cut, block.columns, batch.nodes)
    trials = Trials(slot, gain, first, (groups.code, following, side), build)
    values = np.bincount(slot, minlength=block.slots)
    if judge.joining:
        values += batch.size(judge.blanks) > 0
    choices = np.bincount(slot[gain > BARRED], minlength=block.slots)
    return Search([trials], values, choices, judge.split_info)


def _bar_narrow_gaps(block: Block, groups: Groups, gain: Floats) -> None:
    edges = groups.slot.searchsorted(np.arange(len(block.columns) + 1) * block.batch.nodes)
    for column, start, stop in zip(block.columns, edges, edges[1:], strict=False):
        numbers = column.numbers[groups.code[start:stop]]
        gain[start:stop][:-1][numbers[:-1] + C45_GAP >= numbers[1:]] = BARRED


def _cut(columns: list[Column], nodes: int, slot: int, low: int, high: int, side: int) -> Split:
    column = columns[slot // nodes]
    threshold = None
    if high >= 0:
        threshold = midpoint(column.numbers.item(low), column.numbers.item(high), column.dates)
    return split_at(column, threshold, side if side >= 0 else None)


def split_at(column: Column, threshold: float | None, blank: int | None) -> Split:
    if not column.labels:
        return Split(column.name, threshold, (), blank)
    labels = tuple(column.labels)
    edge = len(labels) if threshold is None else int(threshold) + 1
    return Split(column.name, threshold, (labels[:edge], labels[edge:]), blank)


def lowered(split: Split, column: Column, seen: Floats) -> Split:
    """C4.5 moves a threshold down to the nearest value `seen` in training."""
    if split.threshold is None:
        return split
    nearest = seen.item(int(seen.searchsorted(split.threshold + C45_ROUNDING, "right")) - 1)
    return split_at(column, nearest, split.blank)


def midpoint(low: float, high: float, dates: bool = False) -> float:
    """Halfway in decimal, so 2.45 and not 2.4499999999999997; for dates, a whole day or second."""
    if dates:
        step = DAY if low % DAY == high % DAY == 0 else 1
        return (low + high) / 2 // step * step
    middle = float((Decimal(repr(low)) + Decimal(repr(high))) / 2)
    return middle if middle < high else low
