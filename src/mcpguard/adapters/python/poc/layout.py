"""Syntax trees as readable text. A formatter would take longer over an audit's PoCs than the audit takes."""

import ast
import re
from itertools import pairwise

WIDTH = 110
_TOKEN = re.compile(r"""\"\"\".*?\"\"\"|"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|[()\[\]{},]""")
_PLAIN_STRING = re.compile(r"""'([^'"\\]*)'""")


def text_of(node: ast.AST) -> str:
    lines = ast.unparse(ast.fix_missing_locations(node)).split("\n")
    return "\n".join(part for line in lines for part in _wrap(_TOKEN.sub(_double_quoted, line)))


def _double_quoted(token: re.Match[str]) -> str:
    plain = _PLAIN_STRING.fullmatch(token[0])
    return f'"{plain[1]}"' if plain else token[0]


def _wrap(line: str) -> list[str]:
    """Break a long line inside its widest pair of brackets."""
    cuts = (
        max(_brackets(line), key=lambda one: one[-1] - one[0], default=[0, 0])
        if len(line) > WIDTH
        else [0, 0]
    )
    if cuts[-1] - cuts[0] < 12:
        return [line]
    indent = " " * (len(line) - len(line.lstrip()))
    inside = line[cuts[0] + 1 : cuts[-1]]
    if len(cuts) == 2 or len(indent) + 4 + len(inside) <= WIDTH or _is_comprehension(inside):
        parts = [inside]
    else:
        parts = [line[start + 1 : end].strip() + "," for start, end in pairwise(cuts)]
        parts = [part for part in parts if part != ","]
    if (
        len(parts) == 1
        and inside[0] in "[{"
        and [0, len(inside) - 1] in ([c[0], c[-1]] for c in _brackets(inside))
    ):
        first, *middle, last = _wrap_whole(indent, inside)
        return [line[: cuts[0] + 1] + first.lstrip(), *middle, last + line[cuts[-1] :]]
    middle = [wrapped for part in parts for wrapped in _wrap(f"{indent}    {part}")]
    return [line[: cuts[0] + 1], *middle, *_wrap(indent + line[cuts[-1] :])]


def _wrap_whole(indent: str, display: str) -> list[str]:
    """A list or object that is a call's only argument, broken although it might fit."""
    lines = _wrap(indent + display)
    return (
        lines
        if len(lines) > 1
        else [indent + display[0], f"{indent}    {display[1:-1]}", indent + display[-1]]
    )


def _is_comprehension(code: str) -> bool:
    """Also a lambda with several parameters: not every comma of theirs ends an item."""
    return bool(re.search(r" for [\w(][^:]*, .* in |lambda [^:]*,", _TOKEN.sub(_without_strings, code)))


def _without_strings(token: re.Match[str]) -> str:
    return token[0] if len(token[0]) == 1 else "''"


def _brackets(line: str) -> list[list[int]]:
    """For each outermost pair: the places of its opening, of its own commas, and of its closing."""
    pairs: list[list[int]] = []
    depth = 0
    for token in _TOKEN.finditer(line):
        if token[0] in ("(", "[", "{"):
            depth += 1
            if depth == 1:
                pairs.append([token.start()])
        elif token[0] in (",", ")", "]", "}") and depth:
            if depth == 1:
                pairs[-1].append(token.start())
            depth -= token[0] != ","
    return pairs if depth == 0 else pairs[:-1]
