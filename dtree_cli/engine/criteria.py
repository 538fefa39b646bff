"""Impurity measures over count tables.

The first axis of a table holds the rows of each class or, for a numeric target, the count, sum and
sum of squares. A cost is rows × impurity, so the cost of a split is the sum of its branches' costs.
The search relies on one property: dividing a set of rows never raises its cost.
"""

from collections.abc import Callable

import numpy as np

from dtree_cli.model.method import CriterionName
from dtree_cli.model.table import Floats

TINY = 1e-300  # stands in for 0 under a logarithm or a division, so that an empty set costs 0


def x_log_x(x: Floats) -> Floats:
    result: Floats = np.maximum(x, TINY)
    np.log2(result, out=result)
    result *= x
    return result


def gini(counts: Floats) -> Floats:
    """n (1 - Σ p²)"""
    rows = counts.sum(axis=0)
    cost: Floats = rows - np.einsum("k...,k...->...", counts, counts) / np.maximum(rows, 1e-12)
    return cost


def entropy(counts: Floats) -> Floats:
    """-n Σ p log₂ p"""
    cost: Floats = x_log_x(counts.sum(axis=0)) - x_log_x(counts).sum(axis=0)
    return cost


def variance(moments: Floats) -> Floats:
    """Σ (y - mean)²"""
    rows, total, squares = moments
    cost: Floats = squares - total * total / np.maximum(rows, 1)
    return cost


def deviation(moments: Floats) -> Floats:
    """n √(Σ (y - mean)² / n)"""
    spread = variance(moments)
    # The root would magnify the rounding error of a constant branch into a false gain.
    cost: Floats = np.sqrt(moments[0] * np.where(spread > 1e-10 * abs(moments[2]), spread, 0))
    return cost


COSTS: dict[CriterionName, Callable[[Floats], Floats]] = {
    "gini": gini,
    "entropy": entropy,
    "gain-ratio": entropy,
    "variance": variance,
    "sdr": deviation,
}
