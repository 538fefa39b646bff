"""How well a tree did on some rows, held as the counts and sums that each measure needs."""

from dataclasses import dataclass
from math import sqrt
from typing import Literal

Basis = Literal["training", "test", "cv", "tuning-cv", "tuning-holdout", "given"]


def ratio(top: float, bottom: float) -> float | None:
    return top / bottom if bottom else None


@dataclass(frozen=True)
class Confusion:
    classes: tuple[str, ...]
    matrix: tuple[tuple[int, ...], ...]  # actual class by predicted class
    # Of all pairs of one row from each of two classes, how many the shares rank right, and tie.
    ranked: tuple[int, int] | None = None

    @property
    def actual(self) -> list[int]:
        return [sum(row) for row in self.matrix]

    @property
    def predicted(self) -> list[int]:
        return [sum(column) for column in zip(*self.matrix, strict=True)]

    @property
    def hits(self) -> list[int]:
        return [row[k] for k, row in enumerate(self.matrix)]

    @property
    def rows(self) -> int:
        return sum(self.actual)

    @property
    def accuracy(self) -> float:
        return sum(self.hits) / self.rows

    @property
    def baseline(self) -> float:
        return max(self.actual) / self.rows

    @property
    def chance(self) -> float:
        return sum(a * p for a, p in zip(self.actual, self.predicted, strict=True)) / self.rows**2

    @property
    def kappa(self) -> float | None:
        return ratio(self.accuracy - self.chance, 1 - self.chance)

    @property
    def auc(self) -> float | None:
        if self.ranked is None:
            return None
        return ratio(self.ranked[0] + self.ranked[1] / 2, self.actual[0] * self.actual[1])

    def per_class(self) -> list[tuple[float | None, float | None, float | None]]:
        """Precision, recall and F1; None where there is nothing to divide by."""
        return [
            (ratio(hit, predicted), ratio(hit, actual), ratio(2 * hit, actual + predicted))
            for hit, actual, predicted in zip(self.hits, self.actual, self.predicted, strict=True)
        ]


@dataclass(frozen=True)
class Residuals:
    rows: int
    squared: float
    absolute: float
    spread: float  # the sum of squares about the rows' own mean

    @property
    def rmse(self) -> float:
        return sqrt(self.squared / self.rows)

    @property
    def mae(self) -> float:
        return self.absolute / self.rows

    @property
    def r2(self) -> float | None:
        return 1 - self.squared / self.spread if self.spread else None


Score = Confusion | Residuals


@dataclass(frozen=True)
class Evaluation:
    basis: Basis
    score: Score
    folds: int = 0


@dataclass(frozen=True)
class Subtree:
    """One of the nested trees among which cost-complexity pruning chose."""

    cp: float
    leaves: int
    training_error: float
    error: float  # mean loss on held-out rows
    standard_error: float
    chosen: bool = False
