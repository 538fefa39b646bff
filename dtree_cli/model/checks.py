"""What must hold of a model, beyond the types of its parts, before anything relies on it."""

from dtree_cli.errors import DataError
from dtree_cli.model.model import Model
from dtree_cli.model.schema import Attribute
from dtree_cli.model.scores import Confusion, Residuals, Score
from dtree_cli.model.tree import Node, Split, nodes
from dtree_cli.model.values import band_labels

FIRST_DATE, LAST_DATE = -62_135_596_800, 253_402_300_799


class Damage(DataError):
    """What is wrong with a model file."""


def check_model(model: Model) -> None:
    method, share = model.method, model.data.test_size
    attributes = {attribute.name: attribute for attribute in model.attributes}
    sound = {
        "classes": bool(model.classes) != method.regression
        and len(set(model.classes)) == len(model.classes),
        "attributes": len(attributes) == len(model.attributes)
        and all(list(a.cuts) == sorted(set(a.cuts)) for a in model.attributes),
        "method": 0 < method.confidence <= 0.5 and 0 <= method.seed < 2**32 and method.min_leaf > 0,
        "data": share is None or 0 < share < 1,
        "reading": len(model.reading.delimiter or ",") == 1
        and model.reading.decimal in (None, ".", ","),
        "evaluations": all(_sound_score(evaluation.score) for evaluation in model.evaluations),
        "subtrees": not model.subtrees or sum(subtree.chosen for subtree in model.subtrees) == 1,
    }
    for part, holds in sound.items():
        if not holds:
            raise Damage("damage.value", where=part)
    for number, node in enumerate(nodes(model.root)):
        if len(node.children) != (node.split.width if node.split else 0):
            raise Damage("damage.child", node=number)
        splits = [turn.split for turn in node.raised_over] + ([node.split] if node.split else [])
        if not (
            _sound_node(node, len(model.classes))
            and all(_sound_split(split, attributes.get(split.attribute)) for split in splits)
        ):
            raise Damage("damage.value", where=f"nodes.{number}")


def _sound_node(node: Node, classes: int) -> bool:
    counts = node.counts
    return (
        node.rows > 0
        and node.variance >= 0
        and len(counts) == classes
        and (not counts or (min(counts) >= 0 and abs(sum(counts) - node.rows) < 1e-6 * node.rows))
        and bool(node.split) != bool(node.stop)
        and all(0 <= turn.branch < turn.split.width for turn in node.raised_over)
        and all(0 <= v.errors <= v.rows and v.rows > 0 and v.as_subtree for v in node.verdicts)
    )


def _sound_split(split: Split, attribute: Attribute | None) -> bool:
    if not attribute or split.width < 2 or not 0 <= (split.blank or 0) < split.width:
        return False
    if attribute.kind != "categorical" and not attribute.cuts:
        if split.threshold is None:
            return not split.groups and split.blank == 1
        return not split.groups and (
            attribute.kind != "date" or FIRST_DATE <= split.threshold <= LAST_DATE
        )
    values = [value for group in split.groups for value in group]
    return (
        len(set(values)) == len(values) > 0
        and all(group or branch == split.blank for branch, group in enumerate(split.groups))
        and (not attribute.cuts or set(values) <= set(band_labels(attribute.cuts)))
    )


def _sound_score(score: Score) -> bool:
    if isinstance(score, Residuals):
        return score.rows > 0 and min(score.squared, score.absolute, score.spread) >= 0
    assert isinstance(score, Confusion)
    size = len(score.classes)
    square = len(score.matrix) == size and all(len(r) == size and min(r) >= 0 for r in score.matrix)
    return square and score.rows > 0 and (score.ranked is None or size == 2)
