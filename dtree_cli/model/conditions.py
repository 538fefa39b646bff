"""What a path through the tree asks of a row, with the tests on each attribute merged."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from dtree_cli.model.model import Model
from dtree_cli.model.schema import Attribute
from dtree_cli.model.tree import Node, Turn
from dtree_cli.model.values import band_labels


@dataclass(frozen=True, slots=True)
class Condition:
    """A value among `values`, or else a number in a range; or a blank, if `blank`.

    No values at all leaves only the blank. No values and no limits means any number.
    """

    attribute: str
    values: tuple[str, ...] | None = None
    above: float | None = None
    up_to: float | None = None
    blank: bool = False

    def __and__(self, other: "Condition") -> "Condition":
        values = self.values if other.values is None else other.values
        if self.values is not None and other.values is not None:
            values = tuple(sorted(set(self.values) & set(other.values), key=other.values.index))
        return Condition(
            self.attribute,
            values,
            max((x for x in (self.above, other.above) if x is not None), default=None),
            min((x for x in (self.up_to, other.up_to) if x is not None), default=None),
            self.blank and other.blank,
        )


def condition(turn: Turn) -> Condition:
    split, name, blank = turn.split, turn.split.attribute, turn.split.blank == turn.branch
    if split.groups:
        return Condition(name, split.groups[turn.branch], blank=blank)
    if turn.branch == 0:
        return Condition(name, up_to=split.threshold, blank=blank)
    return Condition(name, () if split.threshold is None else None, split.threshold, blank=blank)


def merged(conditions: Iterable[Condition]) -> list[Condition]:
    found: dict[str, Condition] = {}
    for new in conditions:
        found[new.attribute] = found[new.attribute] & new if new.attribute in found else new
    return list(found.values())


def alternatives(test: Condition, attribute: Attribute) -> list[Condition]:
    """A choice among simple conditions: values, a range, or blank. Bands become ranges."""
    name, blank = test.attribute, [Condition(test.attribute, (), blank=True)] * test.blank
    if test.values is None:
        return [Condition(name, None, test.above, test.up_to), *blank]
    if not attribute.cuts:
        return [Condition(name, test.values), *blank] if test.values else blank
    ranges: list[Condition] = []
    edges = (None, *attribute.cuts, None)
    for band, above, up_to in zip(band_labels(attribute.cuts), edges, edges[1:], strict=False):
        if band in test.values:
            joins = ranges and ranges[-1].up_to == above
            ranges.append(Condition(name, None, ranges.pop().above if joins else above, up_to))
    return ranges + blank


def decision_list(model: Model) -> Iterator[tuple[list[Condition], Node | None]]:
    """The tree as rules of which the first to match gives the answer; the last matches any row.

    The branch that takes unseen values comes after its siblings and needs no test of its own.
    There is no node to answer for a row that C4.5 would divide among branches.
    """
    stack: list[tuple[list[Condition], Node | None, bool]] = [([], model.root, True)]
    while stack:
        tests, node, onward = stack.pop()
        if not (node and node.split and onward):
            if all(test.values != () or test.blank for test in tests):
                yield tests, node
            continue
        other = model.method.fallback(node)
        stack.append((tests, node, False) if other is None else (tests, node.children[other], True))
        for branch, child in reversed(list(enumerate(node.children))):
            if branch != other:
                stack.append((merged([*tests, condition(Turn(node.split, branch))]), child, True))
        if model.method.c45:
            blank = Condition(node.split.attribute, (), blank=True)
            stack.append((merged([*tests, blank]), None, False))
