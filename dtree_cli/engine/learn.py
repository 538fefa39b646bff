"""The whole method, growing then pruning, and the ways to measure it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cache

import numpy as np

from dtree_cli.engine import sampling
from dtree_cli.engine.cost_pruning import complexities, prune_at, prune_by_cv
from dtree_cli.engine.cuts import lowered
from dtree_cli.engine.error_pruning import collapse, prune_by_error
from dtree_cli.engine.grow import Progress, grow
from dtree_cli.engine.scoring import Answered, score
from dtree_cli.model.method import Method
from dtree_cli.model.prediction import predict
from dtree_cli.model.scores import Evaluation, Score, Subtree
from dtree_cli.model.table import Ints, Table
from dtree_cli.model.tree import Node, nodes
from dtree_cli.threads import each

FOLDS = 10
FOLDS_UP_TO = 25_000  # with more rows, one held-out share is as telling and far quicker
HELD_OUT = 0.25


@dataclass(frozen=True)
class Learned:
    root: Node
    subtrees: list[Subtree] = field(default_factory=list)
    tuning: Evaluation | None = None  # the held-out score that chose the pruning


def prepared(table: Table, method: Method) -> Table:
    """The table as the method sees it."""
    return table.label_encoded() if method.label_encode else table


def learn(table: Table, method: Method, progress: Progress | None = None) -> Learned:
    table = prepared(table, method)
    held = _tuning_rows(table, method)
    samples = [np.arange(table.rows), *(sampling.others(rows, table.rows) for rows in held)]
    root, *fold_trees = trees = grow(table, method, samples, progress)
    for tree, rows in zip(trees, samples, strict=True):
        if method.c45:
            _lower_thresholds(tree, table, rows)
        if method.c45 or method.prune == "error":
            collapse(tree)
    if method.prune == "error":
        prune_by_error(root, table, method)
    if method.cp is not None:
        prune_at(root, complexities(root), method.cp * root.risk)
    if not held:
        return Learned(root)

    folds, classes = list(zip(fold_trees, held, strict=True)), table.target.labels
    subtrees = prune_by_cv(root, folds, table, method)
    parts = [Answered(rows, predict(tree, table, method, rows), classes) for tree, rows in folds]
    result = score(table.target, parts, classes)
    if len(folds) == 1:
        return Learned(root, subtrees, Evaluation("tuning-holdout", result))
    return Learned(root, subtrees, Evaluation("tuning-cv", result, len(folds)))


def _tuning_rows(table: Table, method: Method) -> list[Ints]:
    if method.prune != "cv" or table.rows < 2:
        return []
    if table.rows > FOLDS_UP_TO:
        return [sampling.held_out(table.target, HELD_OUT, method.seed)]
    return sampling.folds(table.target, min(FOLDS, table.rows), method.seed)


def _lower_thresholds(root: Node, table: Table, rows: Ints) -> None:
    seen = cache(lambda name: table[name].take(rows).numbers)
    for node in nodes(root):
        if split := node.split:
            node.split = lowered(split, table[split.attribute], seen(split.attribute))


def measure(root: Node, classes: Sequence[str], table: Table, method: Method) -> Score:
    answered = Answered(np.arange(table.rows), predict(root, table, method), classes)
    return score(table.target, [answered], classes)


def cross_validate(
    table: Table, method: Method, count: int, on_fold: Callable[[int], None] | None = None
) -> Evaluation:
    """Learn afresh without each fold, as if its rows had never been in the file."""

    def answer(numbered: tuple[int, Ints]) -> Answered:
        fold, rows = numbered
        if on_fold:
            on_fold(fold)
        rest = table.take(sampling.others(rows, table.rows))
        root = learn(rest, method).root
        return Answered(rows, predict(root, table, method, rows), rest.target.labels)

    # A large table keeps the threads busy within each fold, and copies of it would be costly.
    folds = list(enumerate(sampling.folds(table.target, count, method.seed), 1))
    parts = each(answer, folds, 20_000 < table.codes.size < 2_000_000)
    return Evaluation("cv", score(table.target, parts, table.target.labels), count)
