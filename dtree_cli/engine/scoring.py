"""Comparing predictions with the truth."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from dtree_cli.limits import check_limit
from dtree_cli.model.prediction import Predictions
from dtree_cli.model.scores import Confusion, Residuals, Score
from dtree_cli.model.table import BLANK, Column, Ints


@dataclass(frozen=True)
class Answered:
    """One tree's predictions for some rows. Trees from other folds may know other classes."""

    rows: Ints
    predictions: Predictions
    classes: Sequence[str]


def score(target: Column, parts: Sequence[Answered], classes: Sequence[str]) -> Score:
    """Rows whose target is blank do not count. Classes that no tree knows come last."""
    codes = target.codes[np.concatenate([part.rows for part in parts])]
    known = codes != BLANK
    if target.ordered:
        truth = target.numbers[codes[known]]
        means = np.concatenate([p.predictions.values[p.predictions.outcome, 0] for p in parts])
        errors, spread = (
            truth - means[known],
            np.square(truth - truth[0] - (truth - truth[0]).mean()),
        )
        sums = np.square(errors).sum(), abs(errors).sum(), spread.sum()
        return Residuals(len(truth), *map(float, sums))

    number = {label: k for k, label in enumerate(dict.fromkeys([*classes, *target.labels]))}
    check_limit("classes", len(number))
    actual = np.array([number[label] for label in target.labels])[codes[known]]
    answers, shares, outcomes, start = [], [], [], 0
    for part in parts:
        own, found = np.array([number[label] for label in part.classes]), part.predictions
        answers.append(own[found.classes][found.outcome])
        shares.append(found.values[:, own == 1].sum(axis=1))
        outcomes.append(found.outcome + start)
        start += len(found.values)
    cells = np.bincount(
        actual * len(number) + np.concatenate(answers)[known], None, len(number) ** 2
    )
    matrix = tuple(map(tuple, cells.reshape(len(number), -1).tolist()))
    ranked = None
    if len(number) == 2:
        rank = np.unique(np.concatenate(shares), return_inverse=True)[1]
        ranked = _ranked(rank[np.concatenate(outcomes)[known]], actual)
    return Confusion(tuple(number), matrix, ranked)


def _ranked(rank: Ints, actual: Ints) -> tuple[int, int]:
    """Pairs of one row from each class: how many the second class's share ranks right, and ties."""
    first, second = np.bincount(2 * rank + actual, minlength=2 * rank.max() + 2).reshape(-1, 2).T
    return int(second @ (first.cumsum() - first)), int(second @ first)
