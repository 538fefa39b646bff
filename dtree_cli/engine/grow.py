"""Top-down induction: split every node of a level, then go on to their children."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from dtree_cli.engine.counting import C45_ROUNDING, Batch, summarise
from dtree_cli.engine.search import choose, find_offers
from dtree_cli.model.method import Method
from dtree_cli.model.routing import Reach, branches, descend
from dtree_cli.model.table import Ints, Table
from dtree_cli.model.tree import Node, Split, Stop
from dtree_cli.threads import each

BATCH_CELLS = 1 << 18  # rows × classes searched together, unless one node alone has more

Progress = Callable[[int, int], None]  # the depth reached, and the nodes so far


def grow(
    table: Table, method: Method, samples: Sequence[Ints], progress: Progress | None = None
) -> list[Node]:
    """A tree for each sample of the rows. They grow together, to share the cost of each call."""
    reach = Reach.roots(*samples)
    roots = level = summarise(table, method, reach, len(samples))
    # No subtree can save more than its node's risk, so --cp would only prune it again.
    least_risk = -1.0 if method.cp is None else method.cp * roots[0].risk
    depth = grown = 0
    while True:
        grown += len(level)
        if progress:
            progress(depth, grown)
        for node in level:
            node.stop = _stop(node, depth, method, least_risk)
        reach = reach.only([not node.stop for node in level])
        level = [node for node in level if not node.stop]
        batches = list(_batches(level, reach, table))
        parts = each(lambda batch: _split(*batch, table, method), batches, len(batches) > 3)
        if not any(children for children, _ in parts):
            return roots
        level = [child for children, _ in parts for child in children]
        reach = Reach.joined([(len(children), rows) for children, rows in parts])
        depth += 1


def add_children(
    parents: Sequence[Node], splits: Sequence[Split], reach: Reach, table: Table, method: Method
) -> list[Node]:
    children, start = summarise(table, method, reach, sum(split.width for split in splits)), 0
    for parent, split in zip(parents, splits, strict=True):
        parent.split, parent.children = split, children[start : start + split.width]
        start += split.width
    return children


def _stop(node: Node, depth: int, method: Method, least_risk: float) -> Stop | None:
    risk = node.risk
    if risk <= (C45_ROUNDING if node.counts else 0):
        return "pure"
    if depth == method.max_depth:
        return "max-depth"
    if node.rows < method.min_split - C45_ROUNDING:
        return "min-split"
    if node.rows < 2 * method.min_leaf - C45_ROUNDING:
        return "min-leaf"
    return "cost" if risk <= least_risk else None


def _batches(level: list[Node], reach: Reach, table: Table) -> Iterator[tuple[list[Node], Reach]]:
    edges = reach.node.searchsorted(np.arange(len(level) + 1))
    most = BATCH_CELLS // (2 if table.target.ordered else max(table.target.size // 2, 1))
    start = 0
    while start < len(level):
        stop = max(int(edges.searchsorted(edges[start] + most, "right")) - 1, start + 1)
        part = reach[edges[start] : edges[stop]]
        yield level[start:stop], Reach(part.rows, part.node - start, part.weight)
        start = stop


def _split(
    nodes: list[Node], reach: Reach, table: Table, method: Method
) -> tuple[list[Node], Reach]:
    """Split each node on its best attribute, or stop it. Returns the children and their rows."""
    choice = choose(find_offers(Batch(table, method, nodes, reach)))
    winner = choice.winner
    for node, stops, reason in zip(nodes, (winner < 0).tolist(), choice.reasons(), strict=True):
        node.stop = reason if stops else None
    reach, splitting = reach.only(winner >= 0), np.flatnonzero(winner >= 0)
    if not len(splitting):
        return [], reach
    splits = choice.offers.splits(winner[splitting], splitting)
    reach = descend(splits, reach, branches(splits, reach, table)).by_node()
    parents = [node for node in nodes if not node.stop]
    return add_children(parents, splits, reach, table, method), reach
