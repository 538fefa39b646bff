"""C4.5's error-based pruning with subtree raising (Quinlan, 1993), as Weka's J48 does it."""

from collections.abc import Iterator, Sequence
from math import sqrt
from statistics import NormalDist

import numpy as np

from dtree_cli.engine.categories import split_into
from dtree_cli.engine.counting import C45_ROUNDING, summarise
from dtree_cli.engine.grow import add_children
from dtree_cli.model.method import Method
from dtree_cli.model.routing import (
    NO_BRANCH_FOR_BLANK,
    STAY,
    Reach,
    branches,
    codes_tested,
    descend,
)
from dtree_cli.model.table import Ints, Table
from dtree_cli.model.tree import Node, Split, Turn, Verdict, levels, nodes

MARGIN = 0.1  # the simpler tree wins unless the other saves more errors than this

Level = tuple[list[Node], Reach]


def collapse(root: Node) -> None:
    """Make a leaf of each subtree that is no more often right than its root would be."""
    risk: dict[Node, float] = {}
    for node in reversed(nodes(root)):
        risk[node] = sum(risk[child] for child in node.children) if node.split else node.risk
    for level in levels(root):
        for node in level:
            if node.split and risk[node] >= node.risk - 1e-3:
                node.make_leaf("merged")


def z_score(confidence: float) -> float:
    return NormalDist().inv_cdf(1 - confidence)


def estimated_errors(rows: float, errors: float, confidence: float) -> float:
    """Rows × the upper confidence limit of the error rate."""
    if errors < 1:
        if_none = rows * (1 - float(confidence ** (1 / rows)))
        if errors <= 0:
            return if_none
        return if_none + errors * (estimated_errors(rows, 1, confidence) - if_none)
    if errors + 0.5 >= rows:
        return max(rows, errors)
    z, f = z_score(confidence), (errors + 0.5) / rows
    margin = z * sqrt(f * (1 - f) / rows + z * z / (4 * rows * rows))
    return rows * (f + z * z / (2 * rows) + margin) / (1 + z * z / rows)


def prune_by_error(root: Node, table: Table, method: Method) -> None:
    def as_leaf(node: Node) -> float:
        return estimated_errors(node.rows, node.risk, method.confidence)

    estimate: dict[Node, float] = {}  # of each subtree that has been pruned

    def as_subtree(node: Node) -> float:
        return estimate[node] if node.split else as_leaf(node)

    # Deepest level first. A raised subtree has new rows, so it goes back on the stack.
    stack = list(_inner_levels([root], Reach.roots(np.arange(table.rows)), table))
    while stack:
        level, reach = stack.pop()
        largest = [_largest_branch(node) for node in level]
        tops = [node.children[branch] for node, branch in zip(level, largest, strict=True)]
        lifted = _refill(tops, reach, table, method)
        raised = []
        for node, branch, copy in zip(level, largest, lifted, strict=True):
            assert node.split
            leaf, parts = as_leaf(node), tuple(map(as_subtree, node.children))
            alone = sum(as_leaf(below) for below in nodes(copy) if not below.split)
            estimate[node] = sum(parts)
            figures = node.split.attribute, node.rows, node.risk, leaf, parts, alone
            earlier = tuple(v for v in node.verdicts if v.action == "raise")
            raised.append(False)
            if leaf < min(estimate[node], alone) + MARGIN + C45_ROUNDING:
                node.verdicts = (*earlier, Verdict(*figures, "prune"))
                node.make_leaf("error")
            elif alone < estimate[node] + MARGIN + C45_ROUNDING:
                node.verdicts = (*earlier, Verdict(*figures, "raise"))
                node.raised_over += (Turn(node.split, branch), *copy.raised_over)
                node.split, node.children, raised[-1] = copy.split, copy.children, True
            else:
                node.verdicts = (*earlier, Verdict(*figures, "keep"))
        again = [node for node, was in zip(level, raised, strict=True) if was]
        stack += _inner_levels(again, reach.only(raised), table)


def _largest_branch(node: Node) -> int:
    enough = max(child.rows for child in node.children) - C45_ROUNDING
    return max(branch for branch, child in enumerate(node.children) if child.rows > enough)


def _inner_levels(roots: Sequence[Node], reach: Reach, table: Table) -> Iterator[Level]:
    for level in levels(*roots):
        reach = reach.only([node.split is not None for node in level])
        if splits := [node.split for node in level if node.split]:
            yield [node for node in level if node.split], reach
            reach = descend(splits, reach, branches(splits, reach, table))


def _refill(roots: list[Node], reach: Reach, table: Table, method: Method) -> list[Node]:
    """Copies of the subtrees, counted afresh from other rows."""
    copies = level = summarise(table, method, reach, len(roots))
    originals: Sequence[Node | None] = roots
    while True:
        pairs = []
        for copy, old in zip(level, originals, strict=True):
            copy.stop = old.stop if old else "pure"
            if copy.stop == "pure" and copy.risk > C45_ROUNDING:
                copy.stop = "raised"
            if old:
                copy.verdicts, copy.raised_over = old.verdicts, old.raised_over
                pairs += [(copy, old)] if old.split else []
        if not pairs:
            return copies
        reach = reach.only([bool(old and old.split) for old in originals])
        parents, olds = zip(*pairs, strict=True)
        splits, originals, taken = _widened(olds, reach, table, method)
        reach = descend(splits, reach, taken)
        level = add_children(parents, splits, reach, table, method)


def _widened(
    level: Sequence[Node], reach: Reach, table: Table, method: Method
) -> tuple[list[Split], list[Node | None], Ints]:
    """Give a place to values that the splits had not met: the splits, old children and branches."""
    splits = [node.split for node in level if node.split]
    children: list[list[Node | None]] = [list(node.children) for node in level]
    taken = branches(splits, reach, table)
    lost = reach[(taken == STAY) | (taken == NO_BRANCH_FOR_BLANK) & (not method.c45)]
    new: dict[int, set[int]] = {}
    for i, code in zip(lost.node.tolist(), codes_tested(splits, lost, table).tolist(), strict=True):
        new.setdefault(i, set()).add(code)
    for i, codes in new.items():
        split, column, larger = splits[i], table[splits[i].attribute], method.fallback(level[i])
        if column.ordered:
            splits[i] = Split(split.attribute, split.threshold, split.groups, larger)
            continue
        sides = [[column.code_of[value] for value in group] for group in split.groups]
        if split.blank is not None:
            sides[split.blank].append(-1)
        owner = {
            code: child for side, child in zip(sides, children[i], strict=True) for code in side
        }
        if larger is None:
            sides += [[code] for code in codes]
        else:
            owner |= dict.fromkeys(codes, children[i][larger])
            sides[larger] += codes
        splits[i] = split_into(column, sides)
        children[i] = [owner.get(column.code_of[g[0]] if g else -1) for g in splits[i].groups]
    if new:
        taken = branches(splits, reach, table)
    return splits, [child for family in children for child in family], taken
