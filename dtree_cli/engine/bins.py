"""Exact cuts at the speed of a histogram.

Count a column over ordered bins. Dividing rows never raises their cost, so no cut in or at the edge
of a bin can cost less than the rows before the bin plus the rows after it. Only the bins whose
bound can match the node's best known gain need their rows sorted and scanned.
"""

import numpy as np

from dtree_cli.engine.counting import Batch, Block
from dtree_cli.engine.cuts import scan
from dtree_cli.engine.trials import Judge, Search
from dtree_cli.model.table import Floats, Ints

MOST_BINS, FEWEST_BINS = 1024, 8


def bins_for(batch: Batch) -> int:
    """How many bins pay for themselves at these nodes; 0 if none do."""
    method = batch.method
    if method.by_ratio or method.penalty or method.average_gain or method.c45:
        return 0  # these need every column's own best cut, not just the best of all
    bins = min(len(batch.reach.rows) // (batch.nodes * (batch.height + 6)), MOST_BINS)
    return bins if bins >= FEWEST_BINS else 0


class Histogram:
    def __init__(self, block: Block, bins: int) -> None:
        self.block, self.bins = block, bins
        # The codes of a column are ranks, so dividing them gives bins of equally many values.
        self.step = np.array([-(-column.size // bins) for column in block.columns], np.int32)
        batch = block.batch
        tables = batch.tally(self._keys(block.codes()), block.slots * (bins + 1), slice(None))
        tables = tables.reshape(batch.height, block.slots, bins + 1)
        self.judge = Judge(block, tables[:, :, 0].copy())
        self.tables = tables[:, :, 1:]

        slot = np.arange(block.slots)[:, None]
        through = self.tables.cumsum(axis=2)
        after = self.judge.known[:, :, None] - through
        at_edges = self.judge.gains(slot, through, after).max(axis=(0, 2))
        self.sure: Floats = at_edges.reshape(-1, batch.nodes).max(axis=0)
        self.bound = self.judge.gains(slot, through - self.tables, after, bounding=True).max(axis=0)

    def _keys(self, codes: Ints) -> Ints:
        bins = np.empty_like(codes)
        for row, step, out in zip(codes, self.step, bins, strict=True):
            np.floor_divide(row, step, out=out)  # a blank stays -1
        return self.block.keys(bins, self.bins + 1)

    def refine(self, sure: Floats) -> Search | None:
        """Scan the bins that might match the gain that each node is `sure` of."""
        block, batch = self.block, self.block.batch
        floor = np.tile(sure, len(block.columns))[:, None] - 4 * batch.tolerance
        live = np.zeros((block.slots, self.bins + 1), bool)
        live[:, 1:] = (self.bound >= floor) & (batch.size(self.tables) > 0)
        if not live.any():
            return None
        codes = block.codes()
        cells = np.flatnonzero(live.ravel().take(self._keys(codes)))
        column = cells // codes.shape[1]
        at = cells - column * codes.shape[1]
        slot = column * batch.nodes + batch.reach.node[at]
        groups = block.sorted_groups(slot * block.width + codes.ravel()[cells] + 1, at)

        skipped = (self.tables * ~live[:, 1:]).cumsum(axis=2).reshape(batch.height, -1)
        where = groups.slot * self.bins + groups.code // self.step[groups.slot // batch.nodes]
        return scan(self.judge, groups, groups.running() + skipped.take(where, axis=1))
