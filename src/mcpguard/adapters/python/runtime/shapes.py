"""The SDK's pydantic models, in the form of ``adapters.interface.Model``."""

import collections.abc
import datetime
import importlib
import sys
import types
from collections.abc import Iterable
from contextlib import suppress
from typing import Annotated, Any, Literal, TypeVar, Union, get_args, get_origin

from pydantic import AnyUrl, BaseModel, RootModel
from pydantic.fields import FieldInfo
from pydantic_core import to_jsonable_python

_SCALARS = {bool: "boolean", int: "integer", float: "number", str: "string", type(None): "null"}
_UNKNOWN_FIELDS = {"allow": "kept", "forbid": "refused"}
_BOUNDS = {
    "ge": "minimum",
    "le": "maximum",
    "gt": "exclusiveMinimum",
    "lt": "exclusiveMaximum",
    "multiple_of": "multipleOf",
    "pattern": "pattern",
}
_TABLES = ("CLIENT_REQUESTS", "SERVER_REQUESTS", "CLIENT_NOTIFICATIONS", "SERVER_NOTIFICATIONS")


def describe_models(revisions: list[str]) -> dict[str, Any]:
    """Sets of models, each under the name of its main module, and which set serves each revision."""
    modules = {revision: _modules(revision) for revision in revisions}
    sets = {names[0]: names for names in modules.values()}
    return {
        "model_set": {revision: names[0] for revision, names in modules.items()},
        "models": {main: _Catalogue(names).models for main, names in sets.items()},
    }


def _modules(revision: str) -> list[str]:
    """Where the models are that validate a revision's messages. Of two with one name, the later counts."""
    try:
        methods = importlib.import_module("mcp_types.methods")
    except ModuleNotFoundError:
        return ["mcp.types"]
    rows = [row for table in _TABLES for row in getattr(methods, table).items()]
    surface = {model.__module__ for (_, version), model in rows if version == revision}
    return [*sorted(surface), "mcp_types.jsonrpc"]


def _is_model(value: Any) -> bool:
    return get_origin(value) is None and isinstance(value, type) and issubclass(value, BaseModel)


def _declarations(model: Any) -> list[tuple[str, str]]:
    """The file and name of the class and of each of its bases."""
    files = ((getattr(sys.modules.get(base.__module__), "__file__", None), base) for base in model.__mro__)
    return [
        (file, base.__qualname__) for file, base in files if file and _is_model(base) and base != BaseModel
    ]


class _Catalogue:
    """The models of some modules, and all that they refer to."""

    def __init__(self, modules: Iterable[str]) -> None:
        self.models: dict[str, Any] = {}
        self._expanding: set[int] = set()
        found = {
            value.__qualname__: value
            for name in modules
            for value in vars(importlib.import_module(name)).values()
            if _is_model(value) and not value.__module__.startswith("pydantic")
        }
        for name, model in found.items():
            if "[" not in name and not issubclass(model, RootModel):
                self._add(found, model)

    def _add(self, preferred: dict[str, Any], model: Any) -> str:
        name: str = model.__qualname__
        if name not in self.models:
            model = preferred.get(name, model)
            model.model_rebuild(raise_errors=False)
            config = model.model_config
            fields: dict[str, Any] = {}
            self.models[name] = {
                "fields": fields,
                "unknown_fields": _UNKNOWN_FIELDS.get(config.get("extra"), "stripped"),
                "declarations": _declarations(model),
            }
            for attribute, field in model.model_fields.items():
                shape = self._shape(preferred, field.annotation, field.metadata, config.get("strict", False))
                fields[field.alias or attribute] = {
                    "attribute": attribute,
                    "shape": shape,
                    **_presence(field),
                }
        return name

    def _shape(self, known: dict[str, Any], kind: Any, marks: list[Any], strict: bool) -> dict[str, Any]:
        origin, arguments = get_origin(kind), get_args(kind)
        if origin is Annotated:
            inner = [part for mark in arguments[1:] for part in _unpacked(mark)]
            return self._shape(known, arguments[0], [*inner, *marks], strict)
        if origin in (Union, types.UnionType):
            shapes = [self._shape(known, arm, marks, strict) for arm in arguments]
            return {"kind": "union", "arms": [arm for shape in shapes for arm in shape.get("arms", [shape])]}
        if origin is Literal:
            return {"kind": "literal", "values": to_jsonable_python(arguments)}
        if (alias := _aliased(kind)) is not None and id(kind) not in self._expanding:
            self._expanding.add(id(kind))
            shape = self._shape(known, alias, marks, strict)
            self._expanding.discard(id(kind))
            return shape
        if _is_model(kind) and not issubclass(kind, RootModel):
            return {"kind": "model", "model": self._add(known, kind)}
        container = origin or kind
        if container in (list, set, tuple, collections.abc.Sequence):
            item = self._shape(known, arguments[0] if arguments else Any, [], strict)
            return {"kind": "array", "item": item, "keywords": _keywords(marks, "Items")}
        if container in (dict, collections.abc.Mapping):
            item = self._shape(known, arguments[1] if arguments else Any, [], strict)
            return {"kind": "map", "item": item, "keywords": _keywords(marks, "Properties")}
        return _scalar(kind, marks, strict)


def _aliased(kind: Any) -> Any:
    """The type that ``kind`` merely stands for, if it does."""
    if isinstance(kind, TypeVar):
        return kind.__bound__
    if _is_model(kind) and issubclass(kind, RootModel):
        return kind.model_fields["root"].annotation
    return getattr(kind, "__value__", None)


def _unpacked(mark: Any) -> list[Any]:
    return list(mark.metadata) if isinstance(mark, FieldInfo) else [mark]


def _presence(field: Any) -> dict[str, Any]:
    if not field.is_required():
        with suppress(Exception):
            if (default := field.get_default(call_default_factory=True)) is not None:
                return {"required": False, "default": to_jsonable_python(default, exclude_none=True)}
    return {"required": field.is_required()}


def _scalar(kind: Any, marks: list[Any], strict: bool) -> dict[str, Any]:
    keywords = _keywords(marks, "Length")
    if isinstance(kind, type) and issubclass(kind, AnyUrl):
        return {"kind": "string", "keywords": {**keywords, "format": "uri"}}
    if kind is datetime.datetime:
        return {"kind": "string", "keywords": {"format": "date-time"}, "coerces": not strict}
    if not isinstance(kind, type) or kind not in _SCALARS:
        return {"kind": "any"}
    if kind is type(None):
        return {"kind": "null"}
    strict = next((mark.strict for mark in reversed(marks) if hasattr(mark, "strict")), strict)
    return {"kind": _SCALARS[kind], "keywords": keywords, "coerces": not strict and kind is not str}


def _keywords(marks: list[Any], counted: str) -> dict[str, Any]:
    names = {**_BOUNDS, "min_length": f"min{counted}", "max_length": f"max{counted}"}
    return {
        keyword: getattr(value, "pattern", value)
        for mark in marks
        for attribute, keyword in names.items()
        if (value := getattr(mark, attribute, None)) is not None
    }
