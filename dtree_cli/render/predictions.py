"""The input's rows with their predictions beside them: as CSV, as a workbook, or on screen."""

import io
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import compress, islice, repeat
from typing import Any

import numpy as np

from dtree_cli.data.columns import check_calculated
from dtree_cli.data.dates import date_readings
from dtree_cli.data.grid import Cells
from dtree_cli.data.names import position
from dtree_cli.data.numbers import numeral, plain_pattern
from dtree_cli.data.records import Records
from dtree_cli.errors import DataError
from dtree_cli.explain.answers import Answers
from dtree_cli.explain.document import Block, Tabular, note
from dtree_cli.model.table import Ints
from dtree_cli.model.values import number_text
from dtree_cli.render.text import width

CHUNK_ROWS, SCREEN_ROWS = 5_000, 50
SHEET_ROWS, CELL_LENGTH = 1_048_575, 32_767
ISO_DATE = re.compile(r"(19|20|21)\d\d-\d\d-\d\d( \d\d:\d\d:\d\d)?")


@dataclass(frozen=True)
class Added:
    name: str
    values: Sequence[str | float]
    codes: Ints


def added_columns(answers: Answers, proba: bool, why: bool) -> list[Added]:
    found = [("prediction", answers.values)]
    if proba:
        found += [
            (f"P({c})", [s[k] for s in answers.shares]) for k, c in enumerate(answers.model.classes)
        ]
    if why:
        found.append(("why", list(answers.reasons)))
    columns: list[tuple[str, list[str | float], Ints]] = [
        (name, values, answers.outcome) for name, values in found
    ]
    if len(answers.flagged):
        notes = Cells.of(answers.notes.tolist())
        columns.append(
            ("note", [*(" ".join(t.splitlines()) for t in notes.texts), ""], notes.codes)
        )
    taken, added = answers.query.records.names, []
    for name, values, codes in columns:
        free = (
            n
            for n in (name, *(f"{name} ({i})" for i in range(2, len(taken) + 3)))
            if position(n, taken) is None
        )
        added.append(Added(next(free), values, codes))
    return added


def is_ascii(answers: Answers, added: list[Added]) -> bool:
    records = answers.query.records
    texts = [records.names, *(cells.texts for cells in records.columns)]
    texts += [[column.name, *map(str, column.values)] for column in added]
    return all(all(map(str.isascii, some)) for some in texts)


def _check_complete(answers: Answers) -> None:
    records = answers.query.records
    for name, cells in zip(records.names, records.columns, strict=True):
        check_calculated(name, cells, records.lines)


def _runs_as_formula(text: str) -> bool:
    start = text.lstrip()
    return len(start) > 1 and start[0] in "=+-@" and not numeral(start) and bool(start.strip("-+"))


def csv_chunks(answers: Answers, added: list[Added]) -> Iterator[str]:
    _check_complete(answers)
    records, mark = answers.query.records, answers.query.mark
    delimiter = records.origin.delimiter or ","
    special = re.compile(f'["\n\r{re.escape(delimiter)}]')

    def field(value: str | float) -> str:
        text = value if isinstance(value, str) else number_text(value).replace(".", mark)
        text = f"'{text}" if _runs_as_formula(text) else text
        return '"' + text.replace('"', '""') + '"' if special.search(text) else text

    def spelled(values: Sequence[str | float], codes: Ints) -> tuple[np.ndarray, Ints]:
        return np.array([*map(field, values), ""], object), codes

    header = [*(records.header or records.names), *(column.name for column in added)]
    yield delimiter.join(map(field, header)) + "\n"
    columns = [spelled(column.values, column.codes) for column in added]
    if not (verbatim := _can_copy_lines(records, delimiter)):
        typed = map(Cells.as_typed, records.columns)
        columns[:0] = [spelled(cells.texts, cells.codes) for cells in typed]
    lines = _lines(records, delimiter)
    for start in range(0, len(records.lines), CHUNK_ROWS):
        chunk = [texts[codes[start : start + CHUNK_ROWS]].tolist() for texts, codes in columns]
        chunk[:0] = [next(lines)] if verbatim else []
        yield "\n".join(map(delimiter.join, zip(*chunk, strict=True))) + "\n"


def _can_copy_lines(records: Records, delimiter: str) -> bool:
    """Copying the file's own lines is much quicker than spelling every cell again."""
    texts = (text for cells in records.columns for text in cells.texts)
    return (
        records.raw_lines is not None
        and all(cells.mark != delimiter for cells in records.columns)
        and not any(delimiter in text or _runs_as_formula(text) for text in texts)
    )


def _lines(records: Records, delimiter: str) -> Iterator[list[str]]:
    assert records.raw_lines
    wanted, count = np.bincount(records.lines - 1).astype(bool).tolist(), len(records.names)
    with records.raw_lines() as text:
        own = map(str.rstrip, compress(text, wanted), repeat("\n"))
        while lines := list(islice(own, CHUNK_ROWS)):
            if set(map(str.count, lines, repeat(delimiter))) != {count - 1}:
                lines = [line + delimiter * (count - 1 - line.count(delimiter)) for line in lines]
            yield lines


def workbook(answers: Answers, added: list[Added]) -> bytes:
    import xlsxwriter

    _check_complete(answers)
    records, content = answers.query.records, io.BytesIO()
    texts = (text for cells in records.columns for text in cells.texts)
    if len(records.lines) > SHEET_ROWS or max(map(len, texts), default=0) > CELL_LENGTH:
        raise DataError("error.sheet-size", rows=SHEET_ROWS, letters=CELL_LENGTH)
    book = xlsxwriter.Workbook(content, {"constant_memory": True, "nan_inf_to_errors": True})
    sheet = book.add_worksheet(answers.say.words("sheet.predictions"))
    day, moment, percent = (
        book.add_format({"num_format": f}) for f in ("yyyy-mm-dd", "yyyy-mm-dd hh:mm:ss", "0.0#%")
    )
    plain = plain_pattern(answers.query.mark).fullmatch

    def own(value: str | float) -> tuple[Any, ...]:
        return (sheet.write_string if isinstance(value, str) else sheet.write_number, value)

    def restored(text: str) -> tuple[Any, ...]:
        """A cell of the kind that it was, or that it would be if typed into a spreadsheet."""
        if not records.origin.sheet:
            return own(float(text.replace(",", ".")) if plain(text) and len(text) < 17 else text)
        if text in ("TRUE", "FALSE"):
            return sheet.write_boolean, text == "TRUE"
        if text.endswith("%") and plain_pattern(".").fullmatch(text[:-1]):
            return sheet.write_number, float(f"{text[:-1].partition('e')[0]}e-2"), percent
        if ISO_DATE.fullmatch(text) and date_readings(text):
            return (
                sheet.write_datetime,
                datetime.fromisoformat(text),
                moment if " " in text else day,
            )
        return own(text)

    names, columns = [*(records.header or records.names), *(c.name for c in added)], []
    for cells in records.columns:
        written = {text: restored(text) for text in cells.texts} | {"": ()}
        columns.append([written[v] if isinstance(v, str) else own(v) for v in cells.values()])
    for column in added:
        listed = [own(value) if value != "" else () for value in column.values]
        columns.append([listed[code] for code in column.codes.tolist()])
    bold = book.add_format({"bold": True, "bottom": 1})
    for i, (name, calls) in enumerate(zip(names, columns, strict=True)):
        longest = max(width(str(call[1])) for call in [(None, name), *calls[:200]] if call)
        sheet.set_column(i, i, min(longest, 60) + 3)
        sheet.write_string(0, i, name, bold)
    sheet.freeze_panes(1, 0)
    for row, across in enumerate(zip(*columns, strict=True), 1):
        for i, call in enumerate(across):
            if call:
                call[0](row, i, *call[1:])
    book.close()
    return content.getvalue()


def screen(answers: Answers, added: list[Added], room: int) -> list[Block]:
    """The first rows, with as many of their own columns as fit beside the answers."""
    records, words = answers.query.records, answers.say.words
    rows = range(min(len(records.lines), SCREEN_ROWS))
    own = {
        name: [cells.text(row) for row in rows]
        for name, cells in zip(records.names, records.columns, strict=True)
    }
    new = {}
    for column in added:
        values = [column.values[code] for code in column.codes[: len(rows)].tolist()]
        new[column.name] = [v if isinstance(v, str) else words.figure(v) for v in values]

    def needs(name: str, cells: list[str]) -> int:
        return min(max(map(width, [name, *cells])), 30) + 2

    room -= sum(needs(*column) for column in new.items())
    goal = position(answers.model.target.name, records.names)
    first = [0, *([] if goal is None else [goal]), *answers.query.positions.values()]
    shown: set[str] = set()
    for i in dict.fromkeys([*first, *range(len(own))]):
        room -= needs(records.names[i], own[records.names[i]])
        if room >= 0 or not shown:
            shown.add(records.names[i])
    columns = {name: cells for name, cells in own.items() if name in shown} | new
    wordy = sum(isinstance(column.values[0], str) for column in added[1:])
    labels = len(shown) + bool(answers.model.classes)
    blocks: list[Block] = [
        Tabular(list(columns), list(zip(*columns.values(), strict=True)), labels, wordy)
    ]
    if len(rows) < len(records.lines) or len(shown) < len(own):
        blocks.append(
            note(
                words(
                    "predict.part",
                    n=len(rows),
                    rows=len(records.lines),
                    columns=len(shown),
                    total=len(own),
                )
            )
        )
    return blocks
