"""Filling count tables for many nodes and columns at once.

A *slot* is one column at one node. Arrays over slots run through the nodes for the first column,
then for the next. Tables of whole rows stay integers until they have been summed, because NumPy
keeps a running sum of integers ten times as fast.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import cast

import numpy as np

from dtree_cli.engine.criteria import COSTS
from dtree_cli.model.method import Method
from dtree_cli.model.routing import Reach
from dtree_cli.model.table import BLANK, Column, Floats, Ints, Table
from dtree_cli.model.tree import Node

CACHED_CELLS = 1 << 16
ROUNDING = 1e-11  # gains closer than this are equal
C45_ROUNDING = 1e-6  # J48's own allowance, for gains and for fractional sizes


def summarise(table: Table, method: Method, reach: Reach, count: int) -> list[Node]:
    """A leaf for each of the nodes that the rows reach."""
    cost = COSTS[method.criterion]
    if not method.regression:
        classes = table.target.size
        keys = reach.node * classes + table.target.codes[reach.rows]
        counts = np.bincount(keys, reach.weight, count * classes).reshape(count, classes)
        rows = counts.sum(axis=1)
        impurity = np.maximum(cost(counts.T.astype(float)), 0) / rows
        tables = zip(rows.tolist(), counts.tolist(), impurity.tolist(), strict=True)
        return [Node(n, tuple(row), impurity=figure) for n, row, figure in tables]
    # Measuring from one of the node's own values keeps a constant node at exactly 0.
    y, anchor = table.y[reach.rows], np.zeros(count)
    anchor[reach.node] = y
    y -= anchor[reach.node]
    rows = np.bincount(reach.node, minlength=count)
    offset = np.bincount(reach.node, y, count) / rows
    squares = np.bincount(reach.node, (y - offset[reach.node]) ** 2, count)
    impurity = cost(np.array([rows, np.zeros(count), squares])) / rows
    figures = (
        rows.tolist(),
        (anchor + offset).tolist(),
        (squares / rows).tolist(),
        impurity.tolist(),
    )
    return [Node(n, (), *rest) for n, *rest in zip(*figures, strict=True)]


class Batch:
    """Some nodes of one level, with their rows, to be searched together."""

    def __init__(self, table: Table, method: Method, nodes: Sequence[Node], reach: Reach) -> None:
        self.table, self.method, self.reach, self.nodes = table, method, reach, len(nodes)
        self.cost = COSTS[method.criterion]
        self.tolerance = C45_ROUNDING if method.c45 else ROUNDING
        if method.regression:
            # In each node's own standard units, one tolerance serves targets of any scale.
            mean, variance = np.array([(node.mean, node.variance) for node in nodes]).T
            z = (table.y[reach.rows] - mean[reach.node]) / np.sqrt(variance)[reach.node]
            self.height, self.moments = 3, (z, z * z)
        else:
            self.height = table.target.size
            self.classes = table.target.codes[reach.rows].astype(np.intp)
        self.cells_at_once = 4 * CACHED_CELLS // max(self.height, 2)
        self.total = self.tally(reach.node, self.nodes, slice(None)).astype(float)

    @cached_property
    def bins(self) -> Ints:
        """Column by row. A row's bins lie together, so this is one read of memory for each row."""
        return np.ascontiguousarray(self.table.bins.take(self.reach.rows, axis=0).T)

    def size(self, tables: Floats) -> Floats:
        rows: Floats = tables[0] if self.method.regression else tables.sum(axis=0)
        return rows

    def tally(self, keys: Ints, count: int, at: Ints | slice) -> Floats:
        """A table for each key. Along its last axis, `keys` belongs to the rows `at`."""
        return self._count(self._by_class(keys, count, at), count, at)

    def tally_columns(self, codes: Ints, width: int) -> Floats:
        """A table for each slot and code, from codes that run column by row."""
        # A few columns at a time, so that their keys stay in the processor's cache.
        at_once = min(max(CACHED_CELLS // codes.shape[1], 1), len(codes))
        each, everyone = self.nodes * width, slice(None)
        start = self._by_class(self.starts(at_once, width), at_once * each, everyone)
        chunks = (codes[first : first + at_once] for first in range(0, len(codes), at_once))
        tables = [self._count(c + start[: len(c)], at_once * each, everyone) for c in chunks]
        return np.concatenate(tables, axis=1)[:, : len(codes) * each]

    def starts(self, columns: int, width: int) -> Ints:
        """Column by row: the first key of each cell's slot, when a slot has `width` keys."""
        return (self.reach.node + np.arange(columns)[:, None] * self.nodes) * width

    def _by_class(self, keys: Ints, count: int, at: Ints | slice) -> Ints:
        return keys if self.method.regression else keys + self.classes[at] * count

    def _count(self, keys: Ints, count: int, at: Ints | slice) -> Floats:
        def spread(values: Floats) -> Floats:
            return np.broadcast_to(values[at], keys.shape).ravel()

        if self.method.regression:
            weights = (None, *map(spread, self.moments))
            return np.array([np.bincount(keys.ravel(), w, count) for w in weights], float)
        weight = None if self.reach.weight is None else spread(self.reach.weight)
        cells = np.bincount(keys.ravel(), weight, self.height * count)
        return cast(Floats, cells.reshape(self.height, count))


@dataclass(frozen=True)
class Groups:
    """A table for each value present in each slot, sorted by slot."""

    slot: Ints
    code: Ints
    tables: Floats

    def __getitem__(self, which: Ints) -> "Groups":
        return Groups(self.slot[which], self.code[which], self.tables.take(which, axis=1))

    @cached_property
    def starts(self) -> Ints:
        return run_starts(self.slot)

    def running(self) -> Floats:
        """Each table added to those before it in its slot."""
        starts, sums = self.starts, self.tables.copy()
        # Taking each slot's total off again keeps its rounding errors out of the next.
        sums[:, starts[1:]] -= np.add.reduceat(self.tables, starts, axis=1)[:, :-1]
        return np.cumsum(sums, axis=1, out=sums).astype(float, copy=False)


def run_starts(values: Ints) -> Ints:
    changes = np.ones(len(values), bool)
    np.not_equal(values[1:], values[:-1], out=changes[1:])
    return np.flatnonzero(changes)


class Block:
    """Some columns of one kind, at the nodes of a batch."""

    def __init__(self, batch: Batch, positions: list[int]) -> None:
        self.batch, self.positions = batch, positions
        self.columns = [batch.table.columns[i] for i in positions]
        self.slots = len(positions) * batch.nodes
        self.width = max(column.size for column in self.columns) + 1  # the first code is blank
        self.total = np.tile(batch.total, len(positions))
        self.rows = batch.size(self.total)

    def column(self, slot: int) -> Column:
        return self.columns[slot // self.batch.nodes]

    def groups(self) -> Groups:
        batch, rows = self.batch, self.batch.reach.rows
        if self.width <= 256:  # each value has a bin of its own
            codes = batch.bins[self.positions]
        else:
            codes = np.array([column.codes.take(rows) for column in self.columns]) - BLANK
        if self.slots * self.width > 2 * codes.size:
            keys = codes + batch.starts(len(codes), self.width)
            return self.sorted_groups(keys, np.arange(len(rows)))
        tables = batch.tally_columns(codes, self.width)
        present = np.flatnonzero(self.batch.size(tables) > 0)
        return self._groups(present, tables.take(present, axis=1))

    def sorted_groups(self, keys: Ints, at: Ints) -> Groups:
        """Groups for the cells at some rows, when most possible keys do not occur."""
        bits = len(self.batch.reach.rows).bit_length()
        packed = (keys << bits | at).ravel()
        packed.sort()  # several times faster than argsort
        keys, at = packed >> bits, packed & ((1 << bits) - 1)
        starts = run_starts(keys)
        group = np.zeros(len(keys), np.intp)
        group[starts[1:]] = 1
        return self._groups(keys[starts], self.batch.tally(group.cumsum(), len(starts), at))

    def _groups(self, keys: Ints, tables: Floats) -> Groups:
        slot = keys // self.width
        return Groups(slot, keys - slot * self.width + BLANK, tables)

    def without_blanks(self, groups: Groups) -> tuple[Groups, Floats]:
        """The groups of real values, and the table of blanks in each slot."""
        is_blank, blanks = groups.code == BLANK, np.zeros_like(self.total)
        if not is_blank.any():
            return groups, blanks
        blanks[:, groups.slot[is_blank]] = groups.tables[:, is_blank]
        return groups[np.flatnonzero(~is_blank)], blanks
