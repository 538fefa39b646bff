"""Columns that name a row rather than describe it."""

import re

import numpy as np

from dtree_cli.model.table import BLANK, Column

FEWEST_ROWS = 8
NAMED = re.compile(
    r"(^|[\W_])(id|nim|nis|nisn|nik|nip|npm|nrp|kode|code|nama|name|nomor|nomer|telp|telepon|phone)"
    r"($|[\W_])|^(#|index|idx)$|(^|[\W_])(no|nr|num|number)([\W_]+(urut|induk|reg|hp|kk|ktp))?\W*$",
    re.IGNORECASE,
)


def named_as_identifier(name: str) -> bool:
    return bool(NAMED.search(re.sub(r"(?<=[a-z])(?=I[Dd]$)", " ", name)))


def words_identify(name: str, distinct: int, filled: int) -> bool:
    """Names and codes: text that is nearly all different."""
    return (
        filled >= FEWEST_ROWS and distinct >= (0.6 if named_as_identifier(name) else 0.9) * filled
    )


def identifies(column: Column, first: bool) -> bool:
    filled = int(np.count_nonzero(column.codes != BLANK))
    if not column.ordered:
        return words_identify(column.name, column.size, filled)
    return not column.dates and _numbers_identify(column, filled, first)


def _numbers_identify(column: Column, filled: int, first: bool) -> bool:
    """Running numbers and student numbers, but not a measurement that never repeats."""
    numbers = column.numbers
    if filled < FEWEST_ROWS or 2 * len(numbers) < filled or numbers[0] < 0 or (numbers % 1).any():
        return False
    cells = numbers[column.codes[column.codes != BLANK]]
    named, different = named_as_identifier(column.name), len(numbers) >= 0.9 * filled
    running = (abs(np.diff(cells)) == 1).mean() >= 0.8 and (different or named)
    shuffled = (
        len(numbers) == filled >= 20 and numbers[0] <= 1 and numbers[-1] - numbers[0] == filled - 1
    )
    # A long number that is round is a sum of money.
    long = numbers[0] >= 1e5 and (numbers % 10 == 0).mean() < 0.5
    if named and (running or different):
        return True
    years = numbers[0] >= 1900 and numbers[-1] <= 2100
    if running and not years:
        return bool(filled >= 20 or (first and not 1 < numbers[0] < 100))
    return bool((first and shuffled) or (different and long and numbers[-1] < 1.05 * numbers[0]))
