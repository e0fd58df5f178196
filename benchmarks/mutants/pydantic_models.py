"""Structural mutants of pydantic models."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from benchmarks.mutants.mutant import Mutant, ancestors, brief, place, text, walk

_KEYWORDS = frozenset({"strict", "ge", "gt", "le", "lt", "min_length", "max_length", "pattern"})
_NARROW_STRING = re.compile(r"Literal\[.*\]|Annotated\[AnyUrl,.*\]|FileUrl", re.DOTALL)


def weaken_models(root: Node, language: str, path: str) -> Iterator[Mutant]:
    assignments = [node for node in walk(root) if node.type == "assignment"]
    fields = [node for node in assignments if _is_field(node)]

    def mutant(operator: str, where: dict, replacement: str, description: str, names: list[str]) -> Mutant:
        edit = {**where, "replacement": replacement, "description": description}
        return Mutant(language, "structural", operator, path, **edit, fields=tuple(dict.fromkeys(names)))

    for field in fields:
        annotation, names = field.child_by_field_name("type"), [_wire_name(field)]
        owner = next(one for one in ancestors(field) if one.type == "class_definition")
        title = f"{text(owner.child_by_field_name('name'))}.{names[0]}: {brief(annotation, 60)}"
        if text(annotation) not in ("Any", "Any | None"):
            yield mutant("loosen-type", place(annotation), "Any", title, names)
        if field.child_by_field_name("right") is None:
            yield mutant("make-optional", place(annotation), f"{text(annotation)} = None", title, names)
        for node, where, replacement in _constraints(annotation):
            yield mutant("drop-constraint", where, replacement, f"{title}, without {brief(node, 40)}", names)
    for alias in assignments:
        if alias.parent.parent == root and alias.child_by_field_name("type") is None:
            name = text(alias.child_by_field_name("left"))
            users = [
                one for one in fields if re.search(rf"\b{name}\b", text(one.child_by_field_name("type")))
            ]
            for node, where, replacement in _constraints(alias.child_by_field_name("right")):
                title = f"{name}, without {brief(node, 40)}"
                yield mutant("drop-constraint", where, replacement, title, list(map(_wire_name, users)))


def _is_field(node: Node) -> bool:
    owner = node.parent.parent.parent
    return (
        owner is not None
        and owner.type == "class_definition"
        and node.child_by_field_name("type") is not None
        and _wire_name(node) != "method"
    )


def _wire_name(field: Node) -> str:
    alias = re.search(r'alias="([^"]+)"', text(field.child_by_field_name("right")))
    return alias[1] if alias else text(field.child_by_field_name("left"))


def _constraints(node: Node) -> Iterator[tuple[Node, dict, str]]:
    """Each constraint in a type, with the edit that drops it."""
    if node.type in ("generic_type", "subscript", "identifier") and _NARROW_STRING.fullmatch(text(node)):
        yield node, place(node), "str"
    elif node.type == "keyword_argument" and text(node.child_by_field_name("name")) in _KEYWORDS:
        last = node.next_sibling if node.next_sibling.type == "," else node
        yield node, place(node) | {"span": (node.start_byte, last.end_byte)}, ""
    else:
        for child in node.named_children:
            yield from _constraints(child)
