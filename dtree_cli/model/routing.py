"""Sending rows down a tree, a whole level at a time."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate

import numpy as np

from dtree_cli.model.method import Method
from dtree_cli.model.table import BLANK, Flags, Floats, Ints, Table
from dtree_cli.model.tree import Node, Split

# In place of a branch number:
STAY = -1  # the row goes no further
NO_BRANCH_FOR_BLANK = -2


@dataclass(frozen=True)
class Reach:
    """The rows that reach each node of a level."""

    rows: Ints
    node: Ints
    weight: Floats | None = None  # None until C4.5 first divides a row

    @classmethod
    def roots(cls, *rows: Ints) -> "Reach":
        return cls(np.concatenate(rows), np.repeat(np.arange(len(rows)), [len(r) for r in rows]))

    @classmethod
    def joined(cls, parts: Sequence[tuple[int, "Reach"]]) -> "Reach":
        """Several runs of nodes, each given with its length, as one."""
        starts = accumulate((count for count, _ in parts), initial=0)
        node = np.concatenate(
            [part.node + start for (_, part), start in zip(parts, starts, strict=False)]
        )
        whole = all(part.weight is None for _, part in parts)
        weight = None if whole else np.concatenate([part.weights for _, part in parts])
        return cls(np.concatenate([part.rows for _, part in parts]), node, weight)

    @property
    def weights(self) -> Floats:
        return np.ones(len(self.rows)) if self.weight is None else self.weight

    def __getitem__(self, which: Ints | Flags | slice) -> "Reach":
        weight = None if self.weight is None else self.weight[which]
        return Reach(self.rows[which], self.node[which], weight)

    def by_node(self) -> "Reach":
        # NumPy sorts small integers by radix, in linear time.
        small = self.node.astype(np.min_scalar_type(self.node.max(initial=0)))
        return self[small.argsort(kind="stable")]

    def only(self, wanted: Sequence[bool] | Flags) -> "Reach":
        """The rows of the wanted nodes, which are numbered afresh."""
        keep = np.asarray(wanted, bool)
        if keep.all():
            return self
        kept = self[np.flatnonzero(keep[self.node])]
        return Reach(kept.rows, (keep.cumsum() - 1)[kept.node], kept.weight)


def codes_tested(splits: Sequence[Split], reach: Reach, table: Table) -> Ints:
    columns = np.array([table.position[split.attribute] for split in splits])
    return table.codes_at(columns[reach.node], reach.rows)


def branches(splits: Sequence[Split], reach: Reach, table: Table) -> Ints:
    """The branch that each row takes at its node's split."""
    codes = codes_tested(splits, reach, table)
    first_above = np.zeros(len(splits), np.int32)
    listed: list[tuple[int, int]] = []  # (node and category as one number, branch)
    for node, split in enumerate(splits):
        column = table[split.attribute]
        if split.groups:
            listed += [
                (node << 32 | column.code_of[value], branch)
                for branch, group in enumerate(split.groups)
                for value in group
                if value in column.code_of
            ]
        else:
            threshold = np.inf if split.threshold is None else split.threshold
            first_above[node] = column.numbers.searchsorted(threshold, "right")
    taken = (codes >= first_above[reach.node]).astype(np.intp)

    by_category = np.array([bool(split.groups) for split in splits])
    if by_category.any():
        keys, answers = np.array([*sorted(listed), (len(splits) << 32, STAY)]).T.copy()
        here = np.flatnonzero(by_category[reach.node])
        wanted = reach.node[here] << 32 | codes[here]
        found = keys.searchsorted(wanted)
        taken[here] = np.where(keys[found] == wanted, answers[found], STAY)

    blank = np.flatnonzero(codes == BLANK)
    sides = np.array([NO_BRANCH_FOR_BLANK if s.blank is None else s.blank for s in splits])
    taken[blank] = sides[reach.node[blank]]
    return taken


def descend(
    splits: Sequence[Split], reach: Reach, taken: Ints, sizes: Floats | None = None
) -> Reach:
    """The rows that reach the children.

    A blank with no branch goes down them all, as in C4.5: in proportion to the children's
    `sizes`, or else to the rows here that do have a branch.
    """
    widths = np.array([split.width for split in splits])
    first = widths.cumsum() - widths
    moved = Reach(reach.rows, first[reach.node] + taken, reach.weight)
    if len(taken) and taken.min() < 0:
        moved, blank = moved[taken >= 0], reach[taken == NO_BRANCH_FOR_BLANK]
        if len(blank.rows):
            if sizes is None:
                sizes = np.bincount(moved.node, moved.weight, widths.sum()).astype(float)
            shares = sizes / np.add.reduceat(sizes, first).repeat(widths)
            copies = widths[blank.node]
            branch = np.arange(copies.sum()) - (copies.cumsum() - copies).repeat(copies)
            child = first[blank.node].repeat(copies) + branch
            moved = Reach(
                np.append(moved.rows, blank.rows.repeat(copies)),
                np.append(moved.node, child),
                np.append(moved.weights, blank.weights.repeat(copies) * shares[child]),
            )
    return moved


@dataclass(frozen=True)
class Visit:
    """What became of new rows on one level of a finished tree."""

    nodes: list[Node]
    reach: Reach
    ended: Flags  # the row takes this node's answer
    strayed: Flags  # the node's split had no branch for the row's value


def route(root: Node, table: Table, rows: Ints, method: Method) -> Iterator[Visit]:
    level, reach = [root], Reach.roots(rows)
    while len(reach.rows):
        inner = np.array([node.split is not None for node in level])
        ended, strayed = ~inner[reach.node], np.zeros(len(reach.rows), bool)
        parents = [node for node in level if node.split]
        splits = [node.split for node in parents if node.split]
        if not splits:
            yield Visit(level, reach, ended, strayed)
            return
        moving, going = np.flatnonzero(~ended), reach.only(inner)
        taken = branches(splits, going, table)
        lost = np.flatnonzero(taken < 0)
        strayed[moving[lost]] = True
        if method.c45:
            lost = lost[taken[lost] == STAY]
        if len(lost):
            sides = [method.fallback(node) for node in parents]
            taken[lost] = np.array([STAY if s is None else s for s in sides])[going.node[lost]]
        ended[moving[taken == STAY]] = True
        yield Visit(level, reach, ended, strayed)
        level = [child for node in parents for child in node.children]
        reach = descend(splits, going, taken, np.array([node.rows for node in level], float))
