"""A tree's answers for many rows."""

from dataclasses import dataclass

import numpy as np

from dtree_cli.model.method import Method
from dtree_cli.model.routing import route
from dtree_cli.model.table import Floats, Ints, Table
from dtree_cli.model.tree import CLASS_TIE, Node


@dataclass(frozen=True)
class Predictions:
    """Rows that end at the same node share one outcome; a divided row has its own."""

    outcome: Ints  # for each row
    nodes: list[Node]  # for each outcome: the deepest node that the whole row reached
    values: Floats  # for each outcome: the share of each class, or one mean
    strays: list[tuple[Node, Ints]]  # the rows for which a node's split had no branch

    @property
    def classes(self) -> Ints:
        """The class of each outcome: the largest share, or the first of equals."""
        leading = self.values >= self.values.max(axis=1, keepdims=True) - CLASS_TIE
        first: Ints = leading.argmax(axis=1)
        return first


def predict(root: Node, table: Table, method: Method, rows: Ints | None = None) -> Predictions:
    rows = np.arange(table.rows) if rows is None else rows
    seen: list[Node] = []
    last = np.zeros(table.rows, np.intp)
    pieces = [(rows[:0], rows[:0], np.empty(0))]  # of divided rows: row, node and weight
    strays: list[tuple[Node, Ints]] = []
    for visit in route(root, table, rows, method):
        reach, number = visit.reach, visit.reach.node + len(seen)
        if reach.weight is None:
            last[reach.rows] = number
        else:
            whole = reach.weight == 1
            last[reach.rows[whole]] = number[whole]
            part = visit.ended & ~whole
            pieces.append((reach.rows[part], number[part], reach.weight[part]))
        lost = reach[visit.strayed].by_node()
        at, starts = np.unique(lost.node, return_index=True)
        strays += zip([visit.nodes[i] for i in at], np.split(lost.rows, starts)[1:], strict=True)
        seen += visit.nodes

    values = np.array([node.counts or (node.mean,) for node in seen], float)
    if root.counts:
        values /= values.sum(axis=1, keepdims=True)
    row, node, weight = (np.concatenate(arrays) for arrays in zip(*pieces, strict=True))
    divided, which = np.unique(row, return_inverse=True)
    blended = np.zeros((len(divided), values.shape[1]))
    np.add.at(blended, which, values[node] * weight[:, None])
    nodes = seen + [seen[i] for i in last[divided].tolist()]
    last[divided] = len(seen) + np.arange(len(divided))
    return Predictions(last[rows], nodes, np.vstack([values, blended]), strays)
