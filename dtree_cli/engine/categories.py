"""Splitting categories: one branch per value, or two subsets."""

from collections.abc import Iterator, Sequence
from functools import cache

import numpy as np

from dtree_cli.engine.counting import C45_ROUNDING, Block, Groups
from dtree_cli.engine.criteria import x_log_x
from dtree_cli.engine.trials import BARRED, Judge, Search, Trials
from dtree_cli.model.method import Method
from dtree_cli.model.table import BLANK, Column, Flags, Floats, Ints
from dtree_cli.model.tree import Split

EVERY_SUBSET_UP_TO = 12
ORDERINGS = 5  # with more values than that: how many of the commonest classes order them
SUBSET_CELLS = 1 << 16


def ordering_is_exact(method: Method, classes: int) -> bool:
    """Whether the best subset is a prefix of the sorted values (Breiman et al., 1984)."""
    return method.criterion == "variance" or (not method.regression and classes <= 2)


def try_categories(block: Block) -> Search:
    method, groups, blanks = block.batch.method, block.groups(), np.zeros_like(block.total)
    if method.c45:
        groups, blanks = block.without_blanks(groups)
    judge, values = Judge(block, blanks), np.bincount(groups.slot, minlength=block.slots)
    if method.split == "multiway":
        return _multiway(judge, groups, values)
    many = values > (0 if ordering_is_exact(method, block.batch.height) else EVERY_SUBSET_UP_TO)
    trials = [
        *_prefixes(judge, groups[np.flatnonzero(many[groups.slot])]),
        *_every_subset(judge, groups, np.where(many, 0, values)),
    ]
    return Search(trials, values, values, judge.split_info)


def _multiway(judge: Judge, groups: Groups, values: Ints) -> Search:
    block, batch = judge.block, judge.batch

    def per_slot(figures: Floats | Flags) -> Floats:
        return np.bincount(groups.slot, figures, block.slots).astype(float)

    sizes = batch.size(groups.tables)
    gain = (judge.before - per_slot(batch.cost(groups.tables))) / block.rows
    large = per_slot(sizes >= batch.method.min_leaf - C45_ROUNDING)
    # C4.5 asks only that two of the branches be large enough.
    gain[large < (2 if batch.method.c45 else np.maximum(values, 2))] = BARRED
    apart = x_log_x(batch.size(judge.blanks))
    split_info = (x_log_x(block.rows) - per_slot(x_log_x(sizes)) - apart) / block.rows

    codes, stop = groups.code, values.cumsum()

    def build(slot: int, start: int, stop: int) -> Split:
        return split_into(block.column(slot), [[code] for code in codes[start:stop].tolist()])

    trials = Trials(np.arange(block.slots), gain, block.total, (stop - values, stop), build)
    return Search([trials], values, np.zeros_like(values), lambda best: split_info[best.slot])


def _prefixes(judge: Judge, groups: Groups) -> Iterator[Trials]:
    """Sort the values by mean target, or by their share of a class, and try each prefix."""
    batch = judge.batch
    if not len(groups.slot):
        return
    if batch.method.regression or batch.height <= 2:
        amounts = groups.tables[[1 if batch.method.regression else 0]]
    else:
        commonest = np.argsort(-judge.known, axis=0, kind="stable")[:ORDERINGS]
        amounts = np.take_along_axis(groups.tables, commonest[:, groups.slot], axis=0)
    for amount in amounts:
        order = np.lexsort(((amount / batch.size(groups.tables)).round(12), groups.slot))
        yield _prefixes_of(judge, groups[order])


def _prefixes_of(judge: Judge, groups: Groups) -> Trials:
    block, slots, codes = judge.block, groups.slot, groups.code
    gain, first, _ = judge.score(slots, groups.running())

    def build(slot: int, last: int) -> Split:
        start, stop = slots.searchsorted([slot, slot + 1])
        sides = codes[start : last + 1].tolist(), codes[last + 1 : stop].tolist()
        return split_into(block.column(slot), sides)

    return Trials(slots, gain, first, (np.arange(len(slots)),), build)


def _every_subset(judge: Judge, groups: Groups, values: Ints) -> Iterator[Trials]:
    for count in (np.flatnonzero(np.bincount(values)[2:]) + 2).tolist():
        slots = np.flatnonzero(values == count)
        at_once = max(1, SUBSET_CELLS // (judge.batch.height << (count - 1)))
        for start in range(0, len(slots), at_once):
            yield _subsets_of(judge, groups, slots[start : start + at_once], count)


def _subsets_of(judge: Judge, groups: Groups, slots: Ints, count: int) -> Trials:
    block, masks = judge.block, _masks(count)
    members = groups.slot.searchsorted(slots)[:, None] + np.arange(count)
    codes = groups.code[members]
    gain, first, _ = judge.score(slots[:, None], groups.tables[:, members] @ masks.T)

    def build(slot: int, trial: int) -> Split:
        row, mask = divmod(trial, len(masks))
        inside = masks[mask] == 1
        sides = codes[row, inside].tolist(), codes[row, ~inside].tolist()
        return split_into(block.column(slot), sides)

    details = (np.arange(gain.size),)
    return Trials(
        slots.repeat(len(masks)), gain.ravel(), first.reshape(len(first), -1), details, build
    )


@cache
def _masks(count: int) -> Floats:
    """Each way to divide so many values in two, as the side that holds the first value."""
    subsets = np.arange(1, (1 << count) - 1, 2)
    return (subsets[:, None] >> np.arange(count) & 1).astype(float)


def split_into(column: Column, sides: Sequence[Sequence[int]]) -> Split:
    """Branches and their values go in order of first appearance, with blanks last."""
    last = column.size
    ordered = sorted(sorted(last if code == BLANK else code for code in side) for side in sides)
    groups = tuple(tuple(column.labels[code] for code in side if code != last) for side in ordered)
    blank = next((branch for branch, side in enumerate(ordered) if last in side), None)
    return Split(column.name, None, groups, blank)
