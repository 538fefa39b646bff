"""A node's calculation, made again from the data by the code that grew the tree."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np

from dtree_cli.engine.categories import EVERY_SUBSET_UP_TO, ordering_is_exact
from dtree_cli.engine.counting import Batch, Block, summarise
from dtree_cli.engine.criteria import entropy
from dtree_cli.engine.cuts import lowered
from dtree_cli.engine.learn import prepared
from dtree_cli.engine.search import Choice, choose, find_offers, try_block
from dtree_cli.engine.trials import BARRED
from dtree_cli.model.method import Method
from dtree_cli.model.routing import Reach, branches, descend
from dtree_cli.model.table import BLANK, Floats, Table
from dtree_cli.model.tree import Node, Place, Split, Turn

LISTED_TARGETS = 15  # up to so many rows, a mean or a variance is written out term by term


@dataclass(frozen=True)
class Group:
    """Some rows, summed up."""

    node: Node
    targets: tuple[float, ...] = ()


@dataclass(frozen=True)
class Division:
    """A node's rows under one split."""

    split: Split
    branches: list[Group]
    known: Group | None  # the rows with a value, where C4.5 sets the blanks aside
    weighted: float
    gain: float
    split_info: float


@dataclass(frozen=True)
class Candidate:
    """An attribute at its best split, and how it fared."""

    division: Division
    ordered: bool
    choices: int  # the cuts on offer, or the values to be made into two subsets
    penalty: float
    score: float
    eligible: bool
    counted: bool  # in the average gain
    leading: bool

    @property
    def attribute(self) -> str:
        return self.division.split.attribute


@dataclass(frozen=True)
class Trial:
    split: Split
    sides: tuple[tuple[float, ...], ...]  # the rows of each class on each side, or just the rows
    gain: float
    best: bool
    tied: bool


class Step:
    """The comparison of the attributes on the rows that a node had when its split was chosen."""

    def __init__(self, place: Place, reach: Reach, table: Table, method: Method) -> None:
        self.place, self.reach, self.table, self.method = place, reach, table, method
        self.total = self._groups(reach, 1)[0]
        self.batch = (
            Batch(table, method, [self.total.node], reach) if self.total.node.risk > 0 else None
        )
        # The search works in the node's standard units.
        self.scale = self.total.node.impurity if method.regression else 1.0
        self.tried = cache(lambda attribute: Tried(self, attribute))

    @property
    def fractional(self) -> bool:
        return bool((self.reach.weights != 1).any())

    @cached_property
    def choice(self) -> Choice | None:
        return choose(find_offers(self.batch, complete=True)) if self.batch else None

    @property
    def average(self) -> float | None:
        choice = self.choice
        if not choice or choice.average is None or not any(c.counted for c in self.candidates):
            return None
        return choice.average.item() * self.scale

    @cached_property
    def candidates(self) -> list[Candidate]:
        if not (choice := self.choice):
            return []
        offers, found = choice.offers, []
        able = np.flatnonzero(offers.gain[:, 0] > BARRED)
        for i, split in zip(able.tolist(), offers.splits(able, np.zeros_like(able)), strict=True):
            column = self.table.columns[i]
            division = self.divide(
                lowered(split, column, column.numbers) if self.method.c45 else split
            )
            penalty = choice.penalty.item(i) * self.scale
            net = division.gain - penalty
            found.append(
                Candidate(
                    division,
                    column.ordered,
                    offers.choices.item(i),
                    penalty,
                    net / (division.split_info or 1) if self.method.by_ratio else net,
                    bool(choice.eligible.item(i)),
                    choice.counted is not None and bool(choice.counted.item(i)),
                    bool(choice.leading.item(i)),
                )
            )
        return found

    @property
    def winner(self) -> Candidate | None:
        return next((candidate for candidate in self.candidates if candidate.leading), None)

    def unable(self, varied: bool) -> list[str]:
        """Attributes with no split here: those with one value, or those barred by a size limit."""
        if not self.choice:
            return []
        offers = self.choice.offers
        barred = (offers.gain[:, 0] == BARRED) & ((offers.values[:, 0] > 1) == varied)
        return [self.table.columns[i].name for i in np.flatnonzero(barred)]

    def divide(self, split: Split) -> Division:
        reach, node = self.reach, self.total.node
        divided = Reach(reach.rows, branches([split], reach, self.table), reach.weight)
        known, has_value = None, divided.node >= 0
        if not has_value.all():
            divided, known = divided[has_value], self._groups(reach[has_value], 1)[0]
        groups, base = self._groups(divided, split.width), known.node if known else node
        sizes = [group.node.rows for group in groups]
        weighted = sum(group.node.rows * group.node.impurity for group in groups) / base.rows
        gain = base.rows / node.rows * (base.impurity - weighted)
        split_info = (
            entropy(np.array([[*sizes, node.rows - base.rows]], float).T).item() / node.rows
        )
        gain = gain if gain > 1e-13 * node.impurity else 0.0
        return Division(split, groups, known, weighted, gain, split_info)

    def _groups(self, reach: Reach, count: int) -> list[Group]:
        groups = []
        for i, node in enumerate(summarise(self.table, self.method, reach, count)):
            listed = self.method.regression and node.rows <= LISTED_TARGETS
            targets = self.table.y[reach.rows[reach.node == i]].tolist() if listed else ()
            groups.append(Group(node, tuple(targets)))
        return groups


class Tried:
    """Every cut or subset that was tried for one attribute at one node."""

    def __init__(self, step: Step, attribute: str) -> None:
        assert step.batch
        self.step, self.column = step, step.table[attribute]
        self.block = Block(step.batch, [step.table.position[attribute]])
        search = try_block(self.block)
        self.lists = [trials[np.flatnonzero(trials.gain > BARRED)] for trials in search.trials]
        self.gains: Floats = np.concatenate([np.empty(0), *(trials.gain for trials in self.lists)])
        self.leading = np.flatnonzero(
            self.gains >= self.gains.max(initial=0) - step.batch.tolerance
        )
        self.values = int(search.values.item())

    @property
    def manner(self) -> str:
        step = self.step
        if self.column.ordered:
            return "cuts"
        if ordering_is_exact(step.method, step.table.target.size):
            return "ordered"
        return "every" if self.values <= EVERY_SUBSET_UP_TO else "heuristic"

    def best(self, most: int | None) -> list[Trial]:
        top = np.argsort(-self.gains.round(12), kind="stable")[:most]
        return self.at(sorted({*top.tolist(), *self.leading[:1].tolist()}))

    def spread(self, most: int) -> list[Trial]:
        """Evenly spaced trials, and the best."""
        every = range(0, len(self.gains), len(self.gains) // most + 1)
        return self.at(sorted({*every, *self.leading[:1].tolist()}))

    def at(self, numbers: list[int]) -> list[Trial]:
        groups, method = self.block.groups(), self.step.method
        table_of = (
            dict(zip(groups.code.tolist(), groups.tables.T, strict=True))
            if not self.column.ordered
            else {}
        )
        total = groups.tables[:, (groups.code != BLANK) | (not method.c45)].sum(axis=1)
        found, start, wanted = [], 0, np.array(numbers, np.intp)
        for trials in self.lists:
            own = wanted[(wanted >= start) & (wanted < start + len(trials.gain))]
            picked = trials[own - start]
            start += len(trials.gain)
            for number, split, first in zip(own, picked.splits(), picked.first.T, strict=True):
                if table_of:  # a subset was scored from whichever side came first in its ordering
                    codes = [self.column.code_of[value] for value in split.groups[0]]
                    first = np.sum(
                        [table_of[c] for c in codes + [BLANK] * (split.blank == 0)], axis=0
                    )
                sides = [side[:1] if method.regression else side for side in (first, total - first)]
                gain = self.gains.item(number)
                found.append(
                    Trial(
                        split,
                        tuple(tuple(np.maximum(side, 0).tolist()) for side in sides),
                        gain * self.step.scale if gain > 1e-13 else 0.0,
                        number in self.leading[:1],
                        number in self.leading[1:],
                    )
                )
        return found


class Replay:
    """Finds the rows on which each node's split was chosen."""

    def __init__(self, table: Table, method: Method) -> None:
        self.table, self.method = prepared(table, method), method
        self._line: list[tuple[str, Reach]] = []  # down to the node last asked for

    def steps(self, places: Iterable[Place]) -> Iterator[Step]:
        return (Step(place, self.reach(place), self.table, self.method) for place in places)

    def reach(self, place: Place) -> Reach:
        reach = Reach.roots(np.arange(self.table.rows))
        for depth, stop in enumerate(place.lineage()):
            if depth < len(self._line) and self._line[depth][0] == stop.id:
                reach = self._line[depth][1]
                continue
            for turn in filter(None, (stop.turn, *stop.node.raised_over)):
                reach = self._follow(turn, reach)
            self._line[depth:] = [(stop.id, reach)]
        return reach

    def _follow(self, turn: Turn, reach: Reach) -> Reach:
        below = descend([turn.split], reach, branches([turn.split], reach, self.table))
        return below.only(np.arange(turn.split.width) == turn.branch)
