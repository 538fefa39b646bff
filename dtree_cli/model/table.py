"""A typed table. Each column lists its distinct values once, and its cells are codes for them."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.integer]
Flags = NDArray[np.bool_]

BLANK = -1


@dataclass(frozen=True, eq=False)
class Column:
    """Numbers are coded in rising order, and labels in order of first appearance."""

    name: str
    codes: Ints
    numbers: Floats = field(default_factory=lambda: np.empty(0))
    labels: Sequence[str] = ()
    ordered: bool = False  # split at a threshold; with labels, this is label encoding
    dates: bool = False  # the numbers are seconds since 1970
    banded: bool = False  # the labels are bands, whose order is their own

    @classmethod
    def of_numbers(cls, name: str, cells: Floats, dates: bool = False) -> "Column":
        known = ~np.isnan(cells)
        numbers, ranks = np.unique(cells if known.all() else cells[known], return_inverse=True)
        codes = np.full(len(cells), BLANK, np.int32)
        codes[known] = ranks
        return cls(name, codes, numbers + 0.0, ordered=True, dates=dates)  # + 0.0 mends -0.0

    @cached_property
    def code_of(self) -> dict[str, int]:
        return {label: code for code, label in enumerate(self.labels)}

    @property
    def size(self) -> int:
        return len(self.labels) or len(self.numbers)

    def cells(self) -> Floats:
        return np.append(self.numbers, np.nan)[self.codes]

    def take(self, rows: Ints | slice) -> "Column":
        """The column as if the file had held only these rows."""
        codes = self.codes[rows]
        first = np.full(self.size + 1, len(codes))
        np.minimum.at(first, codes, np.arange(len(codes)))
        kept = np.flatnonzero(first[:-1] < len(codes))
        if not (self.ordered or self.banded):
            kept = kept[np.argsort(first[kept])]
        return replace(self, codes=codes).reordered(kept)

    def reordered(self, kept: Ints) -> "Column":
        recode = np.full(self.size + 1, BLANK, np.int32)
        recode[kept] = np.arange(len(kept))
        return replace(
            self,
            codes=recode[self.codes],
            numbers=self.numbers[kept] if self.ordered else self.numbers,
            labels=[self.labels[code] for code in kept.tolist()] if self.labels else (),
        )

    def label_encoded(self) -> "Column":
        if self.ordered:
            return self
        order = sorted(range(self.size), key=None if self.banded else self.labels.__getitem__)
        column = self.reordered(np.array(order, np.intp))
        return replace(column, numbers=np.arange(self.size, dtype=float), ordered=True)


class Table:
    """The attributes of some rows, with their target where it is known."""

    def __init__(self, columns: Sequence[Column], target: Column) -> None:
        self.target = target
        self.rows = len(target.codes)
        self.codes = np.empty((len(columns), self.rows), np.int32)
        for codes, column in zip(self.codes, columns, strict=True):
            codes[:] = column.codes
        self.columns = [replace(c, codes=x) for c, x in zip(columns, self.codes, strict=True)]
        self.position = {column.name: i for i, column in enumerate(columns)}

    def __getitem__(self, name: str) -> Column:
        return self.columns[self.position[name]]

    @cached_property
    def y(self) -> Floats:
        """The numeric target of each row."""
        return self.target.cells()

    def take(self, rows: Ints) -> "Table":
        return Table([column.take(rows) for column in self.columns], self.target.take(rows))

    def label_encoded(self) -> "Table":
        return Table([column.label_encoded() for column in self.columns], self.target)

    def fingerprint(self) -> str:
        digest = hashlib.sha256()
        for column in (*self.columns, self.target):
            digest.update("\0".join([column.name, *column.labels]).encode(errors="replace"))
            digest.update(np.ascontiguousarray(column.numbers, "<f8").data)
            digest.update(np.ascontiguousarray(column.codes, "<i4").data)
        return digest.hexdigest()
