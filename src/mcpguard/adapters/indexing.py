"""Listing a source file's functions with tree-sitter, in any grammar."""

from bisect import bisect_left
from collections.abc import Iterator

from tree_sitter import Language, Node, Parser, Query, QueryCursor

from mcpguard.adapters.interface import Function
from mcpguard.model import Role


def text_of(node: Node) -> str:
    return (node.text or b"").decode(errors="replace")


class Grammar:
    """A language, and a query that says what its functions are made of.

    ``scopes`` captures ``@function`` or ``@class``, each with its ``@name``. ``parts`` captures ``@string``,
    ``@identifier`` and ``@call``, the last part of a called name.
    """

    def __init__(self, language: Language, scopes: str, parts: str) -> None:
        self.language = language
        self._scopes = Query(language, scopes)
        self._parts = Query(language, parts)

    def parse(self, source: str) -> Node:
        return Parser(self.language).parse(source.encode(errors="replace")).root_node

    def scopes(self, root: Node) -> Iterator[tuple[str, str, Node]]:
        """Each function and class in source order: which it is, its name with those around it, its node."""
        found = [
            (kind, text_of(captures["name"][0]), captures[kind][0])
            for _, captures in QueryCursor(self._scopes).matches(root)
            for kind in captures.keys() & {"function", "class"}
        ]
        around: list[tuple[str, int]] = []
        for kind, name, node in sorted(found, key=lambda scope: (scope[2].start_byte, -scope[2].end_byte)):
            around = [*(outer for outer in around if outer[1] >= node.end_byte), (name, node.end_byte)]
            yield kind, ".".join(name for name, _ in around), node

    def functions(self, path: str, source: str, role: Role | None = None) -> list[Function]:
        """A file's functions. An outer one includes what its inner ones hold."""
        root = self.parse(source)
        parts = {
            kind: sorted((node.start_byte, text_of(node)) for node in nodes)
            for kind, nodes in QueryCursor(self._parts).captures(root).items()
        }

        def inside(node: Node, kind: str) -> list[str]:
            found = parts.get(kind, [])
            first, last = (bisect_left(found, (byte, "")) for byte in (node.start_byte, node.end_byte))
            return list(dict.fromkeys(text for _, text in found[first:last]))

        return [
            Function(
                name=name,
                path=path,
                start=node.start_point[0] + 1,
                end=node.end_point[0] + 1,
                strings=inside(node, "string"),
                identifiers=inside(node, "identifier"),
                calls=inside(node, "call"),
                role=role,
            )
            for kind, name, node in self.scopes(root)
            if kind == "function"
        ]
