"""One seeded fault, as an edit of one file."""

from collections.abc import Iterator
from dataclasses import dataclass

from tree_sitter import Node


@dataclass(frozen=True)
class Mutant:
    language: str
    track: str
    operator: str
    path: str
    line: int
    column: int
    span: tuple[int, int]
    """The bytes that ``replacement`` takes the place of."""
    replacement: str
    description: str
    fields: tuple[str, ...] = ()
    """For a model: the names on the wire of the fields that it changes."""
    branch: int | None = None
    """For a guard: the byte at which its first statement starts."""

    @property
    def id(self) -> str:
        return f"{self.language}/{self.path}:{self.line}:{self.column}/{self.operator}"

    def apply(self, source: bytes) -> bytes:
        return source[: self.span[0]] + self.replacement.encode() + source[self.span[1] :]


def place(node: Node) -> dict:
    """The arguments of a mutant that replaces ``node``."""
    row, column = node.start_point
    return {"line": row + 1, "column": column + 1, "span": node.byte_range}


def text(node: Node | None) -> str:
    return node.text.decode() if node else ""


def brief(node: Node, limit: int = 90) -> str:
    words = " ".join(text(node).split())
    return words if len(words) <= limit else words[: limit - 1] + "…"


def walk(node: Node, closed: frozenset[str] = frozenset()) -> Iterator[Node]:
    """The node and all below it, without the subtrees whose type is ``closed``."""
    yield node
    for child in node.named_children:
        if child.type not in closed:
            yield from walk(child, closed)


def ancestors(node: Node) -> Iterator[Node]:
    while node := node.parent:
        yield node
