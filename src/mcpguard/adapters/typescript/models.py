"""The SDK's zod schemas as models, each with the line that declares it."""

import re
from collections.abc import Iterator, Mapping
from typing import Literal

import msgspec
from msgspec import Struct, structs
from tree_sitter import Node, Query, QueryCursor

from mcpguard.adapters.indexing import text_of
from mcpguard.adapters.interface import Model, ModelField
from mcpguard.adapters.typescript import node
from mcpguard.adapters.typescript.packages import Packages
from mcpguard.adapters.typescript.source import grammar
from mcpguard.errors import RunError
from mcpguard.model import Location

_EXPORTED = r"\bJSONRPCRequestSchema(\$\d+)? = "
_DECLARATIONS = "[(variable_declarator name: (identifier)) (function_declaration)] @declaration"
_CONSTANT = re.compile(r"""const (\w+_KEY) = ['"](.+?)['"]""")


class _Declared(Struct):
    fields: dict[str, ModelField]
    unknown_fields: Literal["kept", "stripped", "refused"]
    trail: list[str]
    """The declaration's name, and the keys that lead from there to the object."""
    builder: str | None = None
    """The function that builds it, if it is not exported."""


def read_models(packages: Packages, revision: str, files: Mapping[str, str]) -> dict[str, Model]:
    answer = node.ask(node.script("models.mjs", revision, packages=packages), "read the SDK's schemas")
    try:
        declared = msgspec.json.decode(answer, type=dict[str, _Declared])
    except msgspec.DecodeError as error:
        raise RunError(f"cannot read the SDK's schemas: {error}") from error
    builders = {model.builder for model in declared.values()}
    homes = {
        builder: _Home(files, rf"function {builder}\(" if builder else _EXPORTED) for builder in builders
    }
    return {name: homes[model.builder].locate(name, model) for name, model in declared.items()}


class _Home:
    """The file that declares a set of schemas, known by a pattern in its text."""

    def __init__(self, files: Mapping[str, str], mark: str) -> None:
        marked = [path for path, text in files.items() if re.search(mark, text)]
        self._path = min(marked, key=lambda path: "/wire/" in path, default="")
        text = files.get(self._path, "")
        self._lines = text.split("\n")
        found = QueryCursor(Query(grammar().language, _DECLARATIONS)).captures(grammar().parse(text))
        self._declarations = {_plain(one): one for one in found.get("declaration", [])}
        self._constants = {name: key for text in files.values() for name, key in _CONSTANT.findall(text)}
        self._known: dict[int, dict[str, Node]] = {}

    def locate(self, name: str, model: _Declared) -> Model:
        root, *keys = model.trail
        place = self._declarations.get(f"{root}Schema") or self._declarations.get(root)
        members = self._members(place)
        for key in keys:
            # A helper may put the keys that a declaration gives it one level down, so those stay in sight.
            place = members.get(key, place)
            members = members | self._members(place)
        fields = {
            key: structs.replace(field, location=self._location(members.get(key)))
            for key, field in model.fields.items()
        }
        location = self._location(place)
        return Model(name=name, fields=fields, unknown_fields=model.unknown_fields, location=location)

    def _members(self, place: Node | None) -> dict[str, Node]:
        """The keys that a declaration or a key's value states, over those of the schemas that it mentions."""
        value = place and (place.child_by_field_name("value") or place.child_by_field_name("body"))
        if value is None:
            return {}
        if value.id not in self._known:
            members = self._known[value.id] = {}
            for part in _outermost(value):
                name = _plain(part)
                if part.type == "pair":
                    members[self._constants.get(name, name)] = part
                else:
                    members |= self._members(self._declarations.get(name))
        return self._known[value.id]

    def _location(self, place: Node | None) -> Location | None:
        if place is None:
            return None
        name = _name(place)
        row, column = name.start_point
        return Location(self._path, row + 1, self._lines[row].rstrip("\r"), column + 1, len(text_of(name)))


def _name(place: Node) -> Node:
    return place.child_by_field_name("name") or place.child_by_field_name("key") or place


def _plain(place: Node) -> str:
    """Its name without quotes or brackets, and without the number that a bundler adds."""
    return re.sub(r"(?<=Schema)\$?\d+$", "", text_of(_name(place)).strip("'\"[]"))


def _outermost(value: Node) -> Iterator[Node]:
    """The pairs and identifiers in an expression, but none inside a pair or a mask of keys."""
    if value.type in ("pair", "identifier"):
        if value.type == "identifier" or value.children[-1].type != "true":
            yield value
        return
    for child in value.named_children:
        yield from _outermost(child)
