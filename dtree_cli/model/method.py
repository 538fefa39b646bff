"""How a tree is grown. A named algorithm is a preset of these choices."""

from dataclasses import dataclass, fields, replace
from typing import Any, Literal

from dtree_cli.errors import UsageError
from dtree_cli.model.tree import Node

Task = Literal["classification", "regression"]
Algorithm = Literal["id3", "c4.5", "cart"]
CriterionName = Literal["gini", "entropy", "gain-ratio", "variance", "sdr"]
Shape = Literal["multiway", "binary"]
Pruning = Literal["none", "error", "cv"]

ENOUGH_ROWS = 50  # below this, cross-validation is mostly noise
NUMERIC_CRITERIA = ("variance", "sdr")


@dataclass(frozen=True)
class Method:
    criterion: CriterionName
    algorithm: Algorithm | None = None
    split: Shape = "multiway"
    penalty: bool = False  # charge an attribute for the cuts or subsets that it had on offer
    average_gain: bool = False  # only attributes with at least the average gain may win
    prune: Pruning = "none"
    cp: float | None = None
    se: float = 1.0
    confidence: float = 0.25
    max_depth: int | None = None
    min_split: int = 2
    min_leaf: int = 1
    label_encode: bool = False
    seed: int = 1

    @property
    def c45(self) -> bool:
        return self.algorithm == "c4.5"

    @property
    def regression(self) -> bool:
        return self.criterion in NUMERIC_CRITERIA

    @property
    def by_ratio(self) -> bool:
        return self.criterion == "gain-ratio"

    @property
    def pruned(self) -> bool:
        return self.prune != "none" or self.cp is not None

    def fallback(self, node: Node) -> int | None:
        """The branch for a value that has none: the larger of two, or None to answer here."""
        split = node.split
        if not split or (split.groups and split.threshold is None and self.split == "multiway"):
            return None
        return int(node.children[1].rows > node.children[0].rows)


def implied_task(asked: dict[str, Any]) -> Task | None:
    """The task that a named criterion or algorithm is made for."""
    if "criterion" in asked:
        return "regression" if asked["criterion"] in NUMERIC_CRITERIA else "classification"
    return "classification" if asked.get("algorithm") in ("id3", "c4.5") else None


def choose_method(asked: dict[str, Any], task: Task, rows: int) -> Method:
    """The preset for what the user named, with each option that they gave laid over it."""
    asked = dict(asked)
    if "confidence" in asked:
        asked.setdefault("prune", "error")
    if "se" in asked:
        asked.setdefault("prune", "cv")
    method = replace(_preset(asked, task, rows), **asked)
    if "cp" in asked:
        method = replace(method, prune="none")
    if method.criterion == "gini" and "penalty" not in asked:
        method = replace(method, penalty=False)

    criterion, prune = f"--criterion {method.criterion}", f"--prune {method.prune}"
    clashes = [
        (implied_task(asked) not in (None, task), _named(asked), f"--task {task}"),
        (method.c45 and method.regression, "--algorithm c4.5", criterion),
        (method.prune == "error" and method.regression, prune, criterion),
        (method.penalty and method.criterion == "gini", "--penalty", criterion),
        ("cp" in asked and "prune" in asked, "--cp", f"--prune {asked.get('prune')}"),
        ("confidence" in asked and method.prune != "error", "--confidence", prune),
        ("se" in asked and method.prune != "cv", "--se", prune),
    ]
    for clash, one, other in clashes:
        if clash:
            raise UsageError("error.clash", one=one, other=other)
    return method


def _named(asked: dict[str, Any]) -> str:
    name = "criterion" if "criterion" in asked else "algorithm"
    return f"--{name} {asked.get(name)}"


def _preset(asked: dict[str, Any], task: Task, rows: int) -> Method:
    plain: CriterionName = "variance" if task == "regression" else "gini"
    match asked.get("algorithm"):
        case "id3":
            return Method("entropy", "id3")
        case "c4.5":
            return Method(
                "gain-ratio", "c4.5", penalty=True, average_gain=True, prune="error", min_leaf=2
            )
        case "cart":
            return Method(plain, "cart", "binary", prune="cv" if rows >= ENOUGH_ROWS else "none")
    if "criterion" in asked or rows < ENOUGH_ROWS:
        return Method(plain)
    if task == "regression":
        return Method("variance", split="binary", penalty=True, prune="cv", se=0.5, min_leaf=2)
    return Method("gain-ratio", split="binary", penalty=True, average_gain=True, prune="cv", se=0.5)


def options_for(method: Method, rows: int) -> str:
    """The shortest command-line options that give this method."""
    named = {"algorithm": method.algorithm} if method.algorithm else {"criterion": method.criterion}
    task: Task = "regression" if method.regression else "classification"
    preset = replace(_preset(named, task, rows), **named)
    words = [_named(named)]
    unused = {"se"} if method.prune != "cv" else set()
    unused |= {"prune"} if method.cp is not None else set()
    for name in (field.name for field in fields(Method) if field.name not in unused):
        value, option = getattr(method, name), name.replace("_", "-")
        if value != getattr(preset, name):
            flag = f"--{option}" if value else f"--no-{option}"
            words.append(flag if isinstance(value, bool) else f"--{option} {value}")
    return " ".join(words)
