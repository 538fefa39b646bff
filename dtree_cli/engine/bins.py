"""Exact cuts at the speed of a histogram.

Count a column over ordered bins. Dividing rows never raises their cost, so no cut in or at the edge
of a bin can cost less than the rows before the bin plus the rows after it. Only the bins whose
bound can match the node's best known gain need their rows sorted and scanned.
"""

from collections.abc import Iterator
from math import isqrt

import numpy as np

from dtree_cli.engine.counting import Batch, Block, run_starts
from dtree_cli.engine.cuts import scan
from dtree_cli.engine.trials import Judge, Search
from dtree_cli.model.table import BLANK, Floats

FEWEST_BINS = 8
CORNERS = (0, 0), (0, 1), (1, 0), (1, 1)


def bins_for(batch: Batch) -> int:
    """How many bins, a power of two, pay for themselves at these nodes; 0 if none do."""
    method = batch.method
    if method.by_ratio or method.penalty or method.average_gain or method.c45:
        return 0  # these need every column's own best cut, not just the best of all
    rows = len(batch.reach.rows) // batch.nodes
    affordable = 2 * isqrt(rows) if batch.height == 2 else rows // (batch.height + 2)
    return min(1 << affordable.bit_length() - 1, 256) if affordable >= FEWEST_BINS else 0


class Histogram:
    def __init__(self, block: Block, count: int) -> None:
        batch, self.block, self.count = block.batch, block, count
        self.merged = 256 // count  # of the table's own bins, in each of these
        self.bins = batch.bins[block.positions]
        if self.merged > 1:
            self.bins = self.bins // self.merged + (self.bins & self.merged - 1 > 0)  # rounding up
        tables = batch.tally_columns(self.bins, count + 1)
        tables = tables.reshape(batch.height, block.slots, count + 1)
        self.judge, self.tables = Judge(block, tables[:, :, 0].astype(float)), tables[:, :, 1:]

        slot = np.arange(block.slots)[:, None]
        through = self.tables.cumsum(axis=2).astype(float, copy=False)
        after = self.judge.known[:, :, None] - through
        at_edges = self.judge.gains(slot, through, after).max(axis=(0, 2))
        self.sure: Floats = at_edges.reshape(-1, batch.nodes).max(axis=0)
        # A cost is concave in the counts, so with two classes there is a far tighter bound: no
        # cut can beat sending each class's rows in the bin wholly to one side or the other.
        splits = [(through - self.tables, after)]
        if batch.height == 2:
            moved = (self.tables * np.reshape(corner, (2, 1, 1)) for corner in CORNERS)
            splits = [(through - rows, after + rows) for rows in moved]
        bounds = [self.judge.gains(slot, *sides, bounding=True).max(axis=0) for sides in splits]
        self.bound = np.max(bounds, axis=0)

    def refine(self, sure: Floats) -> Iterator[Search]:
        """Scan the bins that might match the gain that each node is `sure` of."""
        block, batch, reach = self.block, self.block.batch, self.block.batch.reach
        floor = np.tile(sure, len(block.columns))[:, None] - 4 * batch.tolerance
        sizes = batch.size(self.tables)
        live = np.zeros((block.slots, self.count + 1), bool)
        live[:, 1:] = (self.bound >= floor) & (sizes > 0)
        cells = (sizes * live[:, 1:]).reshape(len(block.columns), -1).sum(axis=1)
        skipped = (self.tables * ~live[:, 1:]).cumsum(axis=2).reshape(batch.height, -1)
        step = np.array([column.codes_per_bin * self.merged for column in block.columns])
        start, by_column = reach.node * (self.count + 1), live.reshape(len(cells), -1)

        wanted = np.flatnonzero(cells)
        scans = cells[wanted].cumsum() // batch.cells_at_once
        for together in np.split(wanted, run_starts(scans))[1:]:
            places = [by_column[i].take(start + self.bins[i]).nonzero()[0] for i in together]
            at, column = np.concatenate(places), together.repeat(list(map(len, places)))
            codes = batch.table.codes_at(np.array(block.positions)[column], reach.rows[at])
            slot = column * batch.nodes + reach.node[at]
            groups = block.sorted_groups(slot * block.width + codes - BLANK, at)
            where = groups.slot * self.count + groups.code // step[groups.slot // batch.nodes]
            yield scan(self.judge, groups, groups.running() + skipped.take(where, axis=1))
