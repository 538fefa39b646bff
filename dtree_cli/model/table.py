"""A typed table. Each column lists its distinct values once, and its cells are codes for them."""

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
        blank = np.isnan(cells)
        order = _sorting_order(np.where(blank, np.inf, cells) if blank.any() else cells)
        order = order[~blank[order]] if blank.any() else order
        rising = cells[order]
        new = np.ones(len(order), bool)
        np.not_equal(rising[1:], rising[:-1], out=new[1:])
        codes = np.full(len(cells), BLANK, np.int32)
        codes[order] = new.cumsum(dtype=np.int32) - 1
        numbers = rising[np.flatnonzero(new)] + 0.0  # the sum turns -0.0 into 0.0
        return cls(name, codes, numbers, ordered=True, dates=dates)

    @cached_property
    def code_of(self) -> dict[str, int]:
        return {label: code for code, label in enumerate(self.labels)}

    @property
    def size(self) -> int:
        return len(self.labels) or len(self.numbers)

    @property
    def codes_per_bin(self) -> int:
        return -(-self.size // 255) or 1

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


def _sorting_order(cells: Floats) -> Ints:
    """argsort, but quicker: sort the numbers themselves, with each row's index in the last bits."""
    mask = (1 << len(cells).bit_length()) - 1
    tagged = np.clip(cells, -1e300, 1e300).view(np.int64)
    tagged &= ~mask
    tagged |= np.arange(len(cells))
    tagged.view(float).sort()
    order = tagged & mask
    rising = cells[order]
    # Numbers that differ only in those bits may be out of order.
    return order if (rising[1:] >= rising[:-1]).all() else order[rising.argsort(kind="stable")]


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

    @cached_property
    def bins(self) -> Ints:
        """Row by column: each code scaled down to a byte, from 1 up, and 0 for a blank."""
        bins = np.empty(self.codes.shape, np.uint8)
        for column, out in zip(self.columns, bins, strict=True):
            np.add(column.codes // column.codes_per_bin, 1, out=out, casting="unsafe")
        return np.ascontiguousarray(bins.T)

    def codes_at(self, columns: Ints, rows: Ints) -> Ints:
        codes: Ints = self.codes.ravel().take(columns * self.rows + rows)
        return codes

    def take(self, rows: Ints) -> "Table":
        return Table([column.take(rows) for column in self.columns], self.target.take(rows))

    def label_encoded(self) -> "Table":
        return Table([column.label_encoded() for column in self.columns], self.target)

    def fingerprint(self) -> str:
        import hashlib

        digest = hashlib.sha256()
        for column in (*self.columns, self.target):
            digest.update("\0".join([column.name, *column.labels]).encode(errors="replace"))
            digest.update(np.ascontiguousarray(column.numbers, "<f8").data)
            digest.update(np.ascontiguousarray(column.codes, "<i4").data)
        return digest.hexdigest()
