"""The model file: versioned JSON with a flat list of nodes. docs/model-format.md describes it."""

import json
from collections.abc import Callable
from dataclasses import MISSING, fields, is_dataclass, replace
from functools import cache
from math import isfinite
from pathlib import Path
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints

from dtree_cli.errors import DataError
from dtree_cli.files import reading, write
from dtree_cli.model.checks import Damage, check_model
from dtree_cli.model.model import Model
from dtree_cli.model.tree import Node, nodes

FORMAT, VERSION = "dtree-model", 1


def save(model: Model, path: Path) -> None:
    listed, first_child = [], 1
    for node in nodes(model.root):
        listed.append(_fields(node))
        if node.split:
            listed[-1]["split"] = _fields(node.split)
            listed[-1]["children"] = list(range(first_child, first_child + len(node.children)))
            first_child += len(node.children)
    parts = {"format": FORMAT, "version": VERSION, **_fields(model), "nodes": listed}
    del parts["root"]
    encode = json.JSONEncoder(ensure_ascii=False, default=_fields, check_circular=False).encode
    write(
        path,
        "{\n" + ",\n".join(f'"{key}": {encode(part)}' for key, part in parts.items()) + "\n}\n",
    )


def _fields(value: Any) -> dict[str, Any]:
    """A dataclass as a JSON object, without what is at its default."""
    kind: type = type(value)
    defaults = _defaults(kind)
    return {name: part for name, default in defaults if (part := getattr(value, name)) != default}


@cache
def _defaults(kind: type) -> list[tuple[str, object]]:
    return [
        (f.name, f.default_factory() if callable(f.default_factory) else f.default)
        for f in fields(kind)
    ]


def is_model(path: Path) -> bool:
    with reading(path), path.open("rb") as stream:
        return f'"format":"{FORMAT}"'.encode() in b"".join(stream.read(200).split()) or _has_mark(
            path
        )


def _has_mark(path: Path) -> bool:
    """A model that a formatter has rearranged is still a model."""
    try:
        return path.suffix == ".json" and json.loads(path.read_bytes())["format"] == FORMAT
    except (ValueError, LookupError, TypeError, RecursionError):
        return False


def load(path: Path) -> Model:
    if not path.exists():
        raise DataError("error.no-model", path=path)
    try:
        with reading(path):
            saved = json.loads(path.read_bytes())
    except (ValueError, RecursionError):
        key = "error.model-json" if is_model(path) else "error.not-a-model"
        raise DataError(key, path=path) from None
    if not isinstance(saved, dict) or saved.pop("format", None) != FORMAT:
        raise DataError("error.not-a-model", path=path)
    try:
        version = _parse(int, saved.pop("version", None), "version")
        if version > VERSION:
            raise DataError("error.model-newer", path=path, version=version, known=VERSION)
        root = _link(saved.pop("nodes", None))
        model: Model = _parse(Model, saved | {"root": {"rows": 1}}, "")
        model = replace(model, root=root)
        check_model(model)
    except Damage as damage:
        raise DataError("error.model-damaged", path=path, fault=damage.message) from None
    return model


def _link(saved: object) -> Node:
    if not isinstance(saved, list) or not saved or not all(isinstance(one, dict) for one in saved):
        raise Damage("damage.type", where="nodes")
    families = [_parse(list[int], one.pop("children", []), "children") for one in saved]
    listed: list[Node] = _parse(list[Node], saved, "nodes")
    orphans = set(range(1, len(listed)))
    for parent, family in enumerate(families):
        for child in family:
            if not 0 <= child < len(listed):
                raise Damage("damage.child", node=parent)
            if child <= parent or child not in orphans:
                raise Damage("damage.cycle", node=parent)
            orphans.remove(child)
        listed[parent].children = [listed[child] for child in family]
    if orphans:
        raise Damage("damage.orphan", node=min(orphans))
    return listed[0]


class _WrongType(Exception):
    """Its arguments grow into the path to the value."""


def _parse(kind: Any, value: object, where: str) -> Any:
    try:
        return _parser(kind)(value)
    except _WrongType as wrong:
        raise Damage(
            "damage.type", where=".".join(map(str, (where, *wrong.args))).strip(".")
        ) from None


@cache
def _parser(kind: Any) -> Callable[[Any], Any]:
    """A function that checks a JSON value against a type annotation, and builds it."""
    origin, parts = get_origin(kind), get_args(kind)

    def inner(kind: Any, value: object, where: object) -> Any:
        try:
            return _parser(kind)(value)
        except _WrongType as wrong:
            raise _WrongType(where, *wrong.args) from None

    def scalar(value: Any) -> Any:
        if kind is float and type(value) in (int, float) and abs(value) < 1e308 and isfinite(value):
            return value
        if kind is not float and (value in parts if origin is Literal else type(value) is kind):
            return value
        raise _WrongType

    def union(value: Any) -> Any:
        if value is None and NoneType in parts:
            return None
        *others, last = (part for part in parts if part is not NoneType)
        for part in others:
            try:
                return _parser(part)(value)
            except _WrongType:
                continue
        return _parser(last)(value)

    def sequence(value: Any) -> Any:
        fixed = origin is tuple and parts[-1] is not Ellipsis
        if type(value) is not list or (fixed and len(value) != len(parts)):
            raise _WrongType
        return origin([inner(parts[0], item, i) for i, item in enumerate(value)])

    def mapping(value: Any) -> Any:
        if type(value) is not dict:
            raise _WrongType
        return {key: inner(parts[1], item, key) for key, item in value.items()}

    def record(value: Any) -> Any:
        if type(value) is not dict:
            raise _WrongType
        if wrong := (required - value.keys()) or (value.keys() - hints.keys()):
            raise _WrongType(min(wrong))
        return kind(**{key: inner(hints[key], item, key) for key, item in value.items()})

    if isinstance(kind, type) and is_dataclass(kind):
        hints = get_type_hints(kind)
        required = {name for name, default in _defaults(kind) if default is MISSING}
        return record
    shapes = {Union: union, UnionType: union, list: sequence, tuple: sequence, dict: mapping}
    return shapes.get(origin, scalar)
