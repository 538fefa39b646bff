"""A tree is its root node. Every walk is a loop, so depth is no limit."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal

Stop = Literal[
    "pure", "max-depth", "min-split", "min-leaf", "identical", "no-gain", "penalty",
    "merged", "error", "raised", "cost",
]  # fmt: skip

# Fractional counts that differ by less than this share of the node are equal.
CLASS_TIE = 1e-9


@dataclass(frozen=True, slots=True)
class Split:
    """A test on one attribute.

    Categories have `groups`, one for each branch. Numbers have a `threshold`, or none when the
    test is only whether the cell is blank. Label-encoded categories have both.
    """

    attribute: str
    threshold: float | None = None
    groups: tuple[tuple[str, ...], ...] = ()
    blank: int | None = None  # the branch that blanks take, if training had any

    @property
    def width(self) -> int:
        return len(self.groups) or 2


@dataclass(frozen=True, slots=True)
class Turn:
    """One step of a path: a split and the branch taken."""

    split: Split
    branch: int


@dataclass(frozen=True, slots=True)
class Verdict:
    """The estimated errors that error-based pruning compared at a node."""

    attribute: str
    rows: float
    errors: float
    as_leaf: float
    as_subtree: tuple[float, ...]  # one for each branch
    as_largest_branch: float
    action: Literal["keep", "prune", "raise"]


@dataclass(eq=False, slots=True)
class Node:
    rows: float
    counts: tuple[float, ...] = ()  # rows of each class; empty in regression
    mean: float = 0.0
    variance: float = 0.0
    impurity: float = 0.0
    split: Split | None = None
    children: list["Node"] = field(default_factory=list, repr=False)
    stop: Stop | None = None
    verdicts: tuple[Verdict, ...] = ()
    # Splits that stood directly above this one when it was chosen, until raising removed them.
    raised_over: tuple[Turn, ...] = ()

    @property
    def majority(self) -> int:
        """The commonest class, or the first of equals."""
        enough = max(self.counts) - CLASS_TIE * self.rows
        return next(k for k, count in enumerate(self.counts) if count >= enough)

    @property
    def risk(self) -> float:
        """The training loss as a leaf: rows misclassified, or the sum of squared errors."""
        return self.rows - max(self.counts) if self.counts else self.rows * self.variance

    def make_leaf(self, why: Stop) -> None:
        self.split, self.children, self.stop, self.raised_over = None, [], why, ()


def levels(*roots: Node) -> Iterator[list[Node]]:
    level = list(roots)
    while level:
        yield level
        level = [child for node in level for child in node.children]


def nodes(root: Node) -> list[Node]:
    """Every node, parents before children."""
    return [node for level in levels(root) for node in level]


def leaf_count(root: Node) -> int:
    return sum(not node.children for node in nodes(root))


def depth(root: Node) -> int:
    return sum(1 for _ in levels(root)) - 1


def importance(root: Node) -> dict[str, float]:
    """Each attribute's share of all the impurity that the splits remove, largest first."""
    removed: dict[str, float] = {}
    for node in nodes(root):
        if node.split:
            fall = node.rows * node.impurity - sum(c.rows * c.impurity for c in node.children)
            removed[node.split.attribute] = removed.get(node.split.attribute, 0) + max(fall, 0)
    total = sum(removed.values()) or 1
    return {name: removed[name] / total for name in sorted(removed, key=lambda n: -removed[n])}


@dataclass(eq=False, slots=True)
class Place:
    """A node with its position in the tree."""

    node: Node
    id: str = "1"
    depth: int = 0
    branch: int = 0
    parent: "Place | None" = field(default=None, repr=False)

    def children(self) -> list["Place"]:
        return [
            Place(child, f"{self.id}.{branch + 1}", self.depth + 1, branch, self)
            for branch, child in enumerate(self.node.children)
        ]

    def lineage(self) -> list["Place"]:
        """The places from the root down to this one."""
        line = [self]
        while line[-1].parent:
            line.append(line[-1].parent)
        return line[::-1]

    @property
    def turn(self) -> Turn | None:
        """The step from the parent to here."""
        split = self.parent and self.parent.node.split
        return Turn(split, self.branch) if split else None

    @property
    def grown_turns(self) -> list[Turn]:
        """The step from the parent, then any steps that raising took out."""
        return [turn for turn in (self.turn, *self.node.raised_over) if turn]

    def path(self) -> list[Turn]:
        return [turn for place in self.lineage() if (turn := place.turn)]

    def grown_path(self) -> list[Turn]:
        """The path at the time when this node's split was chosen, before any raising."""
        return [turn for place in self.lineage() for turn in place.grown_turns]

    def walk(self, deepest: int | None = None) -> Iterator["Place"]:
        """This place and those below it in reading order, down to a depth."""
        stack = [self]
        while stack:
            place = stack.pop()
            yield place
            if deepest is None or place.depth < deepest:
                stack += reversed(place.children())

    def depth_within(self, most: int) -> int:
        """The greatest depth, at least one level down, that shows at most so many nodes."""
        shown = below = 0
        for below, level in enumerate(levels(self.node)):
            shown += len(level)
            if shown > most:
                return self.depth + max(below - 1, 1)
        return self.depth + below


def find(root: Node, node_id: str) -> Place | None:
    first, *steps = node_id.strip().split(".")
    place = Place(root) if first == "1" else None
    for step in steps:
        below = place.children() if place else []
        place = next((child for child in below if str(child.branch + 1) == step), None)
    return place
