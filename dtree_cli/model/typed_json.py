"""Dataclasses to and from JSON values, checked against their annotations."""

from collections.abc import Callable
from dataclasses import MISSING, fields, is_dataclass
from functools import cache
from math import isfinite
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints

from dtree_cli.model.checks import Damage


def as_object(value: Any) -> dict[str, Any]:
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


class _WrongType(Exception):
    """Its arguments grow into the path to the value."""


def parse(kind: Any, value: object, where: str) -> Any:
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
