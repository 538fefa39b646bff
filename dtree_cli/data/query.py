"""New rows, typed as their columns were in training."""

from dataclasses import dataclass, replace

import numpy as np

from dtree_cli.data.columns import RawColumn, Reader, Typed, banded, class_codes
from dtree_cli.data.names import nearest, position
from dtree_cli.data.records import Records
from dtree_cli.errors import DataError
from dtree_cli.model.model import Model
from dtree_cli.model.schema import Attribute, Reading
from dtree_cli.model.table import BLANK, Column, Ints, Table
from dtree_cli.model.values import value_key


@dataclass(frozen=True, eq=False)
class Query:
    records: Records
    table: Table
    positions: dict[str, int]  # of each tested attribute among the records' columns
    strays: dict[str, Ints]  # the rows whose cell could not be read
    reader: Reader

    @property
    def labelled(self) -> bool:
        return bool((self.table.target.codes != BLANK).any())

    @property
    def mark(self) -> str:
        """The decimal mark for numbers that are written beside these rows."""
        origin, reader = self.records.origin, self.reader
        if not origin.delimiter:
            return "."
        return reader.reading.decimal or reader.mark or ("," if origin.delimiter == ";" else ".")


def conform(model: Model, records: Records, reading: Reading) -> Query:
    reader = Reader(records, replace(reading, missing=reading.missing + model.reading.missing))
    positions, typed, known = {}, {}, model.categories()
    tested = model.tested()
    if absent := [a.name for a in tested if position(a.name, records.names) is None]:
        spare = [
            n for n in records.names if position(n, [a.name for a in model.attributes]) is None
        ]
        hint = nearest(absent[0], spare)
        key = "error.absent-columns" if records.origin.name else "error.absent-values"
        raise DataError(key, n=len(absent), names=absent, first=absent[0], hint=hint)
    for attribute in tested:
        name = attribute.name
        positions[name] = position(name, records.names) or 0
        typed[name] = _like(reader[positions[name]], attribute, known.get(name, []))

    goal = position(model.target.name, records.names)
    target = Column(model.target.name, np.full(len(records.lines), BLANK, np.int32))
    if goal is not None:
        found = _like(reader[goal], model.target, model.classes)
        target = (class_codes(found) if model.classes and found.column.ordered else found).column
    table = Table([replace(one.column, name=name) for name, one in typed.items()], target)
    strays = {name: one.strays for name, one in typed.items() if len(one.strays)}
    return Query(records, table, positions, strays, reader)


def _like(raw: RawColumn, attribute: Attribute, labels: list[str]) -> Typed:
    if attribute.kind == "categorical":
        return raw.categories({value_key(label): label for label in labels})
    typed = raw.read(attribute.kind, attribute)
    return banded(typed, attribute.cuts) if attribute.cuts else typed
