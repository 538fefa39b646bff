"""Finding each attribute's best split at some nodes, and choosing among the attributes."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from dtree_cli.engine.bins import Histogram, bins_for
from dtree_cli.engine.categories import try_categories
from dtree_cli.engine.counting import CACHED_CELLS, Batch, Block
from dtree_cli.engine.cuts import try_cuts
from dtree_cli.engine.trials import BARRED, Search, Trials
from dtree_cli.model.table import Flags, Floats, Ints
from dtree_cli.model.tree import Split, Stop
from dtree_cli.threads import each

BINNED_CELLS = 1 << 21
C45_MARGIN = 1e-3  # a gain this far below the average still counts as reaching it
C45_MANY_VALUES = 0.3  # of the rows: an attribute with so many values stays out of the average


class Offers:
    """The best split of each attribute at each node; arrays run attribute by node."""

    def __init__(self, batch: Batch) -> None:
        self.batch = batch
        shape = len(batch.table.columns), batch.nodes
        self.gain = np.full(shape, BARRED)
        self.split_info = np.ones(shape)
        self.values, self.choices = np.zeros(shape, np.intp), np.zeros(shape, np.intp)
        self._trials: dict[int, Trials] = {}
        self._source, self._index = np.zeros(shape, np.intp), np.zeros(shape, np.intp)

    def add(self, block: Block, search: Search) -> None:
        positions, nodes = np.array(block.positions), self.batch.nodes
        self.values[positions] += search.values.reshape(-1, nodes)
        self.choices[positions] += search.choices.reshape(-1, nodes)
        for trials in search.trials:
            if not len(trials.slot):
                continue
            best = trials.best(self.batch.tolerance)
            column, node = positions[best.slot // nodes], best.slot % nodes
            better = np.flatnonzero(best.gain > self.gain[column, node] + self.batch.tolerance)
            where = column[better], node[better]
            self.gain[where] = best.gain[better]
            self.split_info[where] = search.split_info(best)[better]
            self._trials[id(best)] = best
            self._source[where], self._index[where] = id(best), better

    def splits(self, attribute: Ints, node: Ints) -> list[Split]:
        source, index = self._source[attribute, node], self._index[attribute, node]
        found: dict[int, Split] = {}
        for key in set(source.tolist()):
            places = np.flatnonzero(source == key)
            found.update(
                zip(places.tolist(), self._trials[key][index[places]].splits(), strict=True)
            )
        return [found[place] for place in range(len(source))]


def try_block(block: Block) -> Search:
    return try_cuts(block) if block.columns[0].ordered else try_categories(block)


def find_offers(batch: Batch, complete: bool = False) -> Offers:
    """Unless `complete`, an attribute that cannot win may be left short of its best."""
    offers, bins, rows = Offers(batch), 0 if complete else bins_for(batch), len(batch.reach.rows)
    run = partial(each, worthwhile=rows * len(batch.table.columns) > 2 * CACHED_CELLS)
    # Columns of one kind and with about as many values go together.
    kinds: dict[tuple[bool, int], list[int]] = {}
    binned = []
    for position, column in enumerate(batch.table.columns):
        if bins and column.ordered and column.size > 2 * bins:
            binned.append(position)
        else:
            kinds.setdefault((column.ordered, column.size.bit_length() // 9), []).append(position)

    def blocks(positions: list[int], cells: int) -> list[Block]:
        size = max(1, cells // rows)
        return [Block(batch, positions[i : i + size]) for i in range(0, len(positions), size)]

    def try_all(block: Block) -> None:
        offers.add(block, try_block(block))

    def refine(histogram: Histogram) -> None:
        for search in histogram.refine(sure):
            offers.add(histogram.block, search)

    run(try_all, [block for kind in kinds.values() for block in blocks(kind, batch.cells_at_once)])
    histograms = run(partial(Histogram, count=bins), blocks(binned, BINNED_CELLS))
    sure = np.max([offers.gain.max(axis=0, initial=0), *(h.sure for h in histograms)], axis=0)
    run(refine, histograms)
    return offers


@dataclass(frozen=True)
class Choice:
    """How the attributes compared; arrays run attribute by node, or by node alone."""

    offers: Offers
    penalty: Floats
    score: Floats
    eligible: Flags
    leading: Flags  # eligible, and equal to the best
    counted: Flags | None  # enters the average gain
    average: Floats | None

    @property
    def winner(self) -> Ints:
        """The earliest of the best attributes, or -1 where none will do."""
        return np.where(self.leading.any(axis=0), self.leading.argmax(axis=0), -1)

    def reasons(self) -> list[Stop]:
        """Why each node stops, if it has no winner."""
        offers = self.offers
        reasons: tuple[Stop, ...] = "identical", "min-leaf", "no-gain", "penalty"
        reached = [
            offers.values > 1,
            offers.gain > BARRED,
            (offers.gain > offers.batch.tolerance) & (self.penalty > 0),
        ]
        return [reasons[stage] for stage in np.sum([r.any(axis=0) for r in reached], axis=0)]


def choose(offers: Offers) -> Choice:
    batch, method = offers.batch, offers.batch.method
    ordered = np.array([[column.ordered] for column in batch.table.columns])
    penalty = np.zeros_like(offers.gain)
    if method.penalty:
        # m values make 2^(m-1) - 1 pairs of subsets; written so, the logarithm cannot overflow.
        m = np.maximum(offers.choices, 2)
        subsets = 0 if method.c45 else m - 1 + np.log2(1 - 0.5 ** np.minimum(m - 1, 99))
        cuts = np.log2(np.maximum(offers.choices, 1))
        penalty = np.where(ordered, cuts, subsets) / batch.size(batch.total)
    net = offers.gain - penalty
    score = net / np.maximum(offers.split_info, batch.tolerance) if method.by_ratio else net
    eligible, counted, average = net > batch.tolerance, None, None
    if method.average_gain:
        counted = _c45_average_over(batch, net, ordered) if method.c45 else eligible
        count = counted.sum(axis=0)
        average = np.where(counted, net, 0).sum(axis=0) / np.maximum(count, 1)
        margin = C45_MARGIN if method.c45 else batch.tolerance
        eligible = eligible & (net >= average - margin) & (count > 0)
    best = np.where(eligible, score, BARRED).max(axis=0)
    leading = eligible & (score >= best - batch.tolerance)
    return Choice(offers, penalty, score, eligible, leading, counted, average)


def _c45_average_over(batch: Batch, net: Floats, ordered: Flags) -> Flags:
    """J48 counts categories that gain nothing, and leaves out those with very many values."""
    table = batch.table
    valid = net > np.where(ordered, batch.tolerance, BARRED)
    usual = ordered | [[column.size < C45_MANY_VALUES * table.rows] for column in table.columns]
    counted: Flags = valid & usual if usual.any() else valid
    return counted
