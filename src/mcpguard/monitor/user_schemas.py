"""JSON Schemas that peers supply, for tools and forms. Nothing that they refer to is ever fetched."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Any
from urllib.parse import unquote

import jsonschema_rs
import msgspec

from mcpguard.text import shorten

MAX_SCHEMA_BYTES = 256 << 10
"""A larger schema is neither checked nor applied."""

MAX_EXPANSION = 100_000
"""Nor is one applied whose references multiply to more subschemas than this."""

_DIALECTS: dict[str, Any] = {
    "json-schema.org/draft-04/schema": jsonschema_rs.Draft4Validator,
    "json-schema.org/draft-06/schema": jsonschema_rs.Draft6Validator,
    "json-schema.org/draft-07/schema": jsonschema_rs.Draft7Validator,
    "json-schema.org/draft/2019-09/schema": jsonschema_rs.Draft201909Validator,
    "json-schema.org/draft/2020-12/schema": jsonschema_rs.Draft202012Validator,
}
_MAPS = frozenset({"properties", "patternProperties", "$defs", "definitions", "dependentSchemas"})
_DATA = frozenset({"const", "default", "enum", "examples"})

Path = tuple[str, ...]


def freeze(schema: Any) -> bytes | None:
    """A schema as the JSON text by which it is kept and cached, or None if it is absent or too large."""
    if type(schema) is not dict:
        return None
    try:
        text = msgspec.json.encode(schema)
    except (ValueError, RecursionError):
        return None
    return text if len(text) <= MAX_SCHEMA_BYTES else None


def subschemas(root: Any, *, definitions: bool = True) -> Iterator[tuple[Path, dict[str, Any]]]:
    """Every schema object in a schema, with the keys that lead to it."""
    pending: list[tuple[Path, Any]] = [((), root)]
    while pending:
        path, node = pending.pop()
        if type(node) is list:
            pending += (((*path, str(index)), item) for index, item in enumerate(node))
        elif type(node) is dict:
            yield path, node
            for key, value in node.items():
                if key in _MAPS and type(value) is dict:
                    if definitions or key not in ("$defs", "definitions"):
                        pending += (((*path, key, name), item) for name, item in value.items())
                elif key not in _DATA:
                    pending.append(((*path, key), value))


@lru_cache(maxsize=256)
def fault(text: bytes) -> str | None:
    """Why a schema is invalid in its dialect: empty if it is valid, None if the dialect is unknown."""
    schema = msgspec.json.decode(text)
    if not isinstance(schema.get("$schema", ""), str):
        return "/$schema is not a string"
    if (dialect := _dialect(schema)) is None:
        return None
    scheme = "https" if "/draft/" in dialect else "http"
    try:
        jsonschema_rs.meta.validate({**schema, "$schema": f"{scheme}://{dialect}"})
    except jsonschema_rs.ValidationError as error:
        return f"{_pointer(error)}: {shorten(error.message, 300)}"
    return _dangling(schema)


def external_references(schema: Any) -> list[str]:
    """The references of a schema that lead out of it."""
    nodes = [node for _, node in subschemas(schema)]
    inside = {node["$id"].rstrip("#") for node in nodes if isinstance(node.get("$id"), str)}
    references = (node["$ref"] for node in nodes if isinstance(node.get("$ref"), str))
    return [
        ref for ref in references if "://" in ref.partition("#")[0] and ref.partition("#")[0] not in inside
    ]


def mismatch(text: bytes | None, value: Any) -> str | None:
    """How a value breaks a schema, without quoting it: empty if it fits, None if the schema is unusable."""
    validator = None if text is None else _compiled(text)
    if validator is None:
        return None
    if validator.is_valid(value):
        return ""
    error = next(validator.iter_errors(value), None)
    if error is None or type(error.kind).__name__ in ("BacktrackLimitExceeded", "RegexEngineFailure"):
        return None
    return f"{_pointer(error)}: {shorten(error.message, 300)}"


def _pointer(error: jsonschema_rs.ValidationError) -> str:
    return shorten("/" + "/".join(map(str, error.instance_path)))


def _dialect(schema: dict[str, Any]) -> str | None:
    named = schema.get("$schema", "json-schema.org/draft/2020-12/schema")
    name = str(named).removeprefix("https://").removeprefix("http://").rstrip("#")
    return name if name in _DIALECTS else None


def _target(schema: Any, reference: str) -> Any:
    """What a local JSON pointer names, or None."""
    for part in unquote(reference).split("/")[1:]:
        key = part.replace("~1", "/").replace("~0", "~")
        if type(schema) is list and key.isdecimal() and int(key) < len(schema):
            schema = schema[int(key)]
        else:
            schema = schema.get(key) if type(schema) is dict else None
    return schema


def _local(node: dict[str, Any]) -> str | None:
    reference = node.get("$ref")
    return reference if isinstance(reference, str) and reference.startswith("#/") else None


def _dangling(schema: dict[str, Any]) -> str:
    nodes = list(subschemas(schema))
    if any(path and isinstance(node.get("$id", node.get("id")), str) for path, node in nodes):
        return ""  # Pointers then start at an inner schema.
    for path, node in nodes:
        extension = any(key.startswith("x-") for key in path)
        if not extension and (reference := _local(node)) and _target(schema, reference) is None:
            return shorten(f"/{'/'.join(path)}: $ref {reference} leads nowhere")
    return ""


def _expansion(root: Any, schema: Any, sizes: dict[str, int]) -> int:
    """The number of subschemas once references are written out, a recursive one counting once."""
    total = 0
    for _, node in subschemas(schema, definitions=False):
        total += 1
        if reference := _local(node):
            if reference not in sizes:
                sizes[reference] = 1
                sizes[reference] = _expansion(root, _target(root, reference), sizes)
            total += sizes[reference]
    return total


@lru_cache(maxsize=256)
def _compiled(text: bytes) -> Any:
    schema = msgspec.json.decode(text)
    dialect = _dialect(schema)
    if dialect is None or _expansion(schema, schema, {}) > MAX_EXPANSION:
        return None
    for _, node in list(subschemas(schema)):  # Annotations, which older dialects let a validator assert.
        node.pop("contentEncoding", None)
        node.pop("contentMediaType", None)
    schema.pop("$schema", None)
    try:
        return _DIALECTS[dialect](
            schema,
            validate_formats=False,
            offline=True,
            mask="the value",
            pattern_options=jsonschema_rs.FancyRegexOptions(backtrack_limit=100_000),
        )
    except (ValueError, jsonschema_rs.ReferencingError):
        return None
