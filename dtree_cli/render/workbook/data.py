"""The data sheet, and the formulas that pick rows out of it."""

import numpy as np

from dtree_cli.explain.report import Report
from dtree_cli.model.table import BLANK, Column
from dtree_cli.model.tree import Place, Turn
from dtree_cli.render.text import visible
from dtree_cli.render.workbook.sheets import Formula, Sheet, address

DAY, EXCEL_1970 = 86_400, 25_569
INLINE_VALUES, INLINE_LENGTH = 4, 100
SEPARATORS = "|¦§¤¶†‡•"


class DataSheet:
    """The columns in use, then a column for each node that is 1 on the rows that reach it."""

    def __init__(self, sheet: Sheet, report: Report) -> None:
        self.sheet, self.replay, self.table = sheet, report.replay, report.replay.table
        self.columns = [*self.table.columns, self.table.target]
        self.members: dict[str, int | None] = {}
        self.lists: dict[str, str] = {}
        self.list_sheet: Sheet | None = None
        self.free = len(self.columns) + 1
        sheet.line([column.name for column in self.columns], "head")
        sheet.freeze()
        for i, column in enumerate(self.columns):
            values, styles = _values(column)
            for row, code in enumerate(column.codes.tolist(), 1):
                sheet.put(row, i, None if code == BLANK else values[code], styles)

    def cells(self, column: int) -> str:
        ends = (address(row, column, True, True) for row in (1, self.table.rows))
        return f"{self.sheet.name}!{':'.join(ends)}"

    @property
    def target(self) -> str:
        return self.cells(len(self.columns) - 1)

    def of(self, attribute: str) -> str:
        return self.cells(self.table.position[attribute])

    def member(self, place: Place) -> str | None:
        """The cells that say which rows reach a node; None where rows arrive in fractions."""
        for stop in place.lineage():
            if stop.id not in self.members:
                self.members[stop.id] = self._add_member(stop)
        column = self.members[place.id]
        return None if column is None else self.cells(column)

    def _add_member(self, place: Place) -> int | None:
        reach, parent = (
            self.replay.reach(place),
            self.members[place.parent.id] if place.parent else None,
        )
        if (reach.weights != 1).any() or (place.parent and parent is None):
            return None
        column, self.free = self.free, self.free + 1
        self.sheet.put(0, column, self.sheet.book.words("node.name", id=place.id), "cell head")
        inside = np.zeros(self.table.rows, int)
        inside[reach.rows] = 1
        turns = [turn for turn in (place.turn, *place.node.raised_over) if turn]
        # \0 stands for the row's number.
        factors = [] if parent is None else [address(0, parent)[:-1] + "\0"]
        factors += [
            self.test(t, address(0, self.table.position[t.split.attribute])[:-1] + "\0")
            for t in turns
        ]
        pattern = "*".join(factors if parent is not None else ["1", *factors])
        for row, value in enumerate(inside.tolist(), 1):
            cell = Formula(pattern.replace("\0", str(row + 1)), value) if factors else 1
            self.sheet.put(row, column, cell, "cell aside")
        return column

    def test(self, turn: Turn, cells: str, label: str | None = None) -> str:
        """1 where the cells take the branch. `label` is a cell that holds the branch's one value.

        COUNTIFS would read a value such as <=30 or a* as a pattern; EXACT and FIND do not.
        """
        split, options = turn.split, []
        if not split.groups and split.threshold is not None:
            dates = self.table[split.attribute].dates
            limit = split.threshold / DAY + EXCEL_1970 if dates else split.threshold
            options.append(
                f"ISNUMBER({cells})*({cells}{'>' if turn.branch else '<='}{limit!r})".replace(
                    ".0)", ")"
                )
            )
        elif not split.groups:
            options += [f"ISNUMBER({cells})"] * (turn.branch == 0)
        elif label:
            options.append(f"EXACT({cells},{label})")
        elif values := split.groups[turn.branch]:
            options += self._among(cells, values, self.table[split.attribute])
        options += [f'({cells}="")'] * (split.blank == turn.branch)
        return f"({'+'.join(options)})" if len(options) > 1 else options[0]

    def _among(self, cells: str, values: tuple[str, ...], column: Column) -> list[str]:
        simple = all(len(v) <= INLINE_LENGTH and visible(v) == v and "\n" not in v for v in values)
        if simple and len(values) <= INLINE_VALUES:
            quoted = (value.replace('"', '""') for value in values)
            return [f'EXACT({cells},"{value}")' for value in quoted]
        written = "".join(column.labels)
        mark = next((sign for sign in SEPARATORS if sign not in written), "\ue000")
        listed = mark + mark.join(values) + mark
        if listed not in self.lists:
            if not self.list_sheet:
                self.list_sheet = self.sheet.book.sheet("lists")
                self.list_sheet.say(self.sheet.book.words("workbook.lists"), "aside")
            self.lists[listed] = (
                f"{self.list_sheet.name}!{address(self.list_sheet.row, 1, True, True)}"
            )
            self.list_sheet.line([column.name, listed])
        return [f'ISNUMBER(FIND("{mark}"&{cells}&"{mark}",{self.lists[listed]}))']


def _values(column: Column) -> tuple[list[str | float], str]:
    if column.labels:
        return list(column.labels), "cell"
    if not column.dates:
        return column.numbers.tolist(), "cell"
    styles = "cell moment" if (column.numbers % DAY).any() else "cell date"
    return (column.numbers / DAY + EXCEL_1970).tolist(), styles
