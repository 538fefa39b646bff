"""Cost-complexity pruning (Breiman et al., 1984): charge a price, alpha, for every leaf."""

import heapq
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from dtree_cli.model.method import Method
from dtree_cli.model.routing import route
from dtree_cli.model.scores import Subtree
from dtree_cli.model.table import Floats, Ints, Table
from dtree_cli.model.tree import Node, levels, nodes

SAME = 1 + 1e-9  # prices within this factor are equal


def saving(node: Node) -> float:
    """The risk that the node's own split removes."""
    saved = node.risk - sum(child.risk for child in node.children)
    return saved if saved > 1e-12 * node.risk else 0.0


def complexities(root: Node) -> dict[Node, float]:
    """The price at which weakest-link pruning removes each split."""
    inner = [node for node in nodes(root) if node.split]
    price: dict[Node, float] = {}
    # For each subtree, a heap of its links, strongest first: (-price, risk saved, leaves added).
    links: dict[Node, list[tuple[float, float, int]]] = {}
    for node in reversed(inner):
        heap, *others = sorted((links.pop(c, []) for c in node.children), key=len, reverse=True)
        for link in (link for other in others for link in other):
            heapq.heappush(heap, link)
        saved, added = saving(node), len(node.children) - 1
        while heap and -heap[0][0] >= saved / added:  # a stronger link falls only with this one
            _, more, leaves = heapq.heappop(heap)
            saved, added = saved + more, added + leaves
        price[node], links[node] = saved / added, heap
        heapq.heappush(heap, (-price[node], saved, added))
    for node in inner:
        for child in node.children:
            if child.split:
                price[child] = min(price[child], price[node])
    return price


def prune_at(root: Node, price: dict[Node, float], alpha: float) -> None:
    for level in levels(root):
        for node in level:
            if node.split and price[node] <= alpha * SAME:
                node.make_leaf("cost" if price[node] else "merged")


def prune_by_cv(
    root: Node, folds: Sequence[tuple[Node, Ints]], table: Table, method: Method
) -> list[Subtree]:
    """Prune the tree, and each fold's tree, at the price that the held-out rows favour."""
    price = complexities(root)
    alphas = np.unique([0.0, *price.values()])[::-1]
    alphas = alphas[np.append(True, alphas[1:] * SAME < alphas[:-1])]
    # Each subtree is best over a range of prices, and is tested at its geometric middle.
    tested = np.append(np.inf, np.sqrt(alphas[1:]) * np.sqrt(alphas[:-1]))

    prices = [complexities(tree) for tree, _ in folds]
    sums, count = np.zeros((2, len(alphas))), sum(len(rows) for _, rows in folds)
    for (tree, rows), own in zip(folds, prices, strict=True):
        sums += _held_out_losses(tree, own, tested * tree.rows / root.rows, table, rows, method)
    error = np.maximum(sums[0] / count, 0)
    standard_error = np.sqrt(np.maximum(sums[1] / count - error**2, 0) / count)
    best = int(np.argmax(error <= error.min() * SAME))
    chosen = int(np.argmax(error <= (error[best] + method.se * standard_error[best]) * SAME))

    steps = np.array([(len(node.children) - 1, saving(node)) for node in price]).reshape(-1, 2)
    added, saved = _total_above(alphas, np.array(list(price.values())), steps.T)
    risk = np.maximum(root.risk - saved, 0)
    figures = (
        alphas / (root.risk or 1),
        added.astype(int) + 1,
        risk / root.rows,
        error,
        standard_error,
    )
    subtrees = [Subtree(*row) for row in zip(*(f.tolist() for f in figures), strict=True)]
    subtrees[chosen] = replace(subtrees[chosen], chosen=True)

    prune_at(root, price, alphas[chosen])
    for (tree, _), own in zip(folds, prices, strict=True):
        prune_at(tree, own, tested[chosen] * tree.rows / root.rows)
    return subtrees


def _total_above(alphas: Floats, prices: Floats, changes: Floats) -> Floats:
    """For each falling alpha, the sum of the changes made by the splits that survive it."""
    first = np.searchsorted(-alphas * SAME, -prices, "right")
    totals = [np.bincount(first, change, len(alphas) + 1)[:-1].cumsum() for change in changes]
    return np.array(totals, float)


def _held_out_losses(
    root: Node, price: dict[Node, float], alphas: Floats, table: Table, rows: Ints, method: Method
) -> Floats:
    """The sum of the rows' losses, and of their squares, with the tree pruned at each alpha.

    A split that survives swaps its rows' losses at the node for their losses at its children.
    """
    totals = np.zeros((2, len(alphas)))
    above = None  # the price of each node's parent
    for visit in route(root, table, rows, method):
        reach, level = visit.reach, visit.nodes
        if method.regression:
            loss = (table.y[reach.rows] - np.array([n.mean for n in level])[reach.node]) ** 2
        else:
            answers = np.array([node.majority for node in level])
            loss = table.target.codes[reach.rows] != answers[reach.node]
        losses = np.array([loss, loss * loss]) * reach.weights
        if above is None:
            totals += losses.sum(axis=1, keepdims=True)
        else:
            arriving = [np.bincount(reach.node, part, len(level)) for part in losses]
            totals += _total_above(alphas, above, np.array(arriving))
        own = np.array([price.get(node, 0.0) for node in level])
        leaving = [np.bincount(reach.node, part * ~visit.ended, len(level)) for part in losses]
        totals -= _total_above(alphas, own, np.array(leaving))
        above = own.repeat([len(node.children) for node in level])
    return totals
