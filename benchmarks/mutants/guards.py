"""Behavioral mutants: a branch of an `if` that refuses something is never taken."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from benchmarks.mutants.mutant import Mutant, brief, place, text, walk

PROTOCOL_ERROR = "remove-protocol-error"

_REFUSAL = re.compile(
    r"\b(McpError|ErrorData|StreamableHTTPError|_make_error_result|_create_error_response"
    r"|createJsonErrorResponse)\(|\bErrorCode\.|\bstatus(_code=|\(|: )4\d\d"
)
_NEW_EXCEPTION = re.compile(r"raise [\w.]+\(|throw new ")
_SIMPLE = frozenset(
    {"expression_statement", "lexical_declaration", "raise_statement", "return_statement", "throw_statement"}
)
_DEFERRED = frozenset({"arrow_function", "function_expression", "lambda"})


def remove_guards(root: Node, language: str, path: str) -> Iterator[Mutant]:
    python = language == "python"
    for node in walk(root):
        if node.type in ("if_statement", "elif_clause"):
            body, edited = node.child_by_field_name("consequence"), node.child_by_field_name("condition")
            # The condition still runs, since it may bind a name.
            replacement = f"({text(edited)}) and False" if python else f"({text(edited)} && false)"
            description = f"if {brief(edited, 70)}"
        elif node.type == "else_clause" and node.parent.type == "if_statement":
            body = edited = node.named_children[-1]
            replacement, description = "pass" if python else "{}", "else"
        else:
            continue
        block = body.type in ("block", "statement_block")
        statements = [one for one in body.named_children if one.type != "comment"] if block else [body]
        if refusal := _refusal(statements):
            operator, statement = refusal
            yield Mutant(
                language,
                "behavioral",
                operator,
                path,
                **place(edited),
                replacement=replacement,
                description=f"{description} → {brief(statement)}",
                branch=statements[0].start_byte,
            )


def _refusal(statements: list[Node]) -> tuple[str, Node] | None:
    """The operator, and the statement that makes the branch a guard. Nested branches stand for themselves."""
    simple = [
        one for one in statements if one.type in _SIMPLE and _DEFERRED.isdisjoint(n.type for n in walk(one))
    ]
    for statement in simple:
        if _REFUSAL.search(text(statement)):
            return PROTOCOL_ERROR, statement
    for statement in simple:
        if _NEW_EXCEPTION.match(text(statement)):
            return "remove-other-error", statement
    return None
