"""Structural mutants of zod schemas."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from benchmarks.mutants.mutant import Mutant, ancestors, brief, place, text, walk

_OBJECTS = frozenset({"object", "looseObject", "strictObject", "extend"})
_WRAPPERS = frozenset({"optional", "default"})
_CHECKS = frozenset(
    {"int", "min", "max", "nonnegative", "positive", "startsWith", "regex", "url", "refine", "strict"}
)
_NARROW_STRINGS = frozenset({"literal", "enum", "datetime"})
_ANY_VALUE = "z.custom((value) => value !== undefined)"
"""Unlike `z.unknown()`, it leaves a required field required."""


def weaken_schemas(root: Node, language: str, path: str) -> Iterator[Mutant]:
    fields = [node for node in walk(root) if _is_field(node)]

    def mutant(operator: str, node: Node, replacement: str, note: str = "", at: Node | None = None) -> Mutant:
        above = list(ancestors(node))
        trail = [one for one in reversed(above) if one.type == "pair"]
        declaration = next(one for one in reversed(above) if one.type == "variable_declarator")
        owner = text(declaration.child_by_field_name("name"))
        users = trail[-1:] or [one for one in fields if re.search(rf"\b{owner}\b", text(one))]
        own = [one for one in fields if not trail and declaration in ancestors(one)]
        title = ".".join([owner.removesuffix("Schema"), *(_name(root, one) for one in trail)])
        return Mutant(
            language,
            "structural",
            operator,
            path,
            **place(at or node) | {"span": node.byte_range},
            replacement=replacement,
            description=f"{title}: {brief(node, 60)}{note}",
            fields=tuple(dict.fromkeys(_name(root, one) for one in (*users, *own))),
        )

    tags = [field for field in fields if _name(root, field) == "method"]
    for field in fields:
        if field not in tags:
            value = field.child_by_field_name("value")
            core = _unwrapped(value)
            if text(core) not in ("z.unknown()", "z.any()"):
                yield mutant("loosen-type", core, _ANY_VALUE)
            if core == value:
                yield mutant("make-optional", value, f"{text(value)}.optional()")
    for node in walk(root):
        receiver, name = _called(node)
        if (name in _CHECKS or name in _NARROW_STRINGS) and not any(one in tags for one in ancestors(node)):
            replacement = text(receiver) if name in _CHECKS else "z.string()"
            word = node.child_by_field_name("function").child_by_field_name("property")
            yield mutant("drop-constraint", node, replacement, f", without {name}", word)


def _called(node: Node) -> tuple[Node | None, str]:
    """The receiver and the name of a method call."""
    function = node.child_by_field_name("function") if node.type == "call_expression" else None
    if function is None or function.type != "member_expression":
        return None, ""
    return function.child_by_field_name("object"), text(function.child_by_field_name("property"))


def _is_field(node: Node) -> bool:
    return node.type == "pair" and _called(node.parent.parent.parent)[1] in _OBJECTS


def _name(root: Node, field: Node) -> str:
    key = field.child_by_field_name("key")
    if key.type == "computed_property_name":
        return re.search(rf"const {text(key)[1:-1]} = '([^']+)'", text(root))[1]
    return text(key).strip("'\"")


def _unwrapped(value: Node) -> Node:
    """A field's type without what makes it optional."""
    receiver, name = _called(value)
    if name not in _WRAPPERS:
        return value
    inner = value.child_by_field_name("arguments").named_children[0] if text(receiver) == "z" else receiver
    return _unwrapped(inner)
