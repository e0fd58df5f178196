"""Reading a JSON, JSON-with-comments or TOML file, and finding the line of a value in it."""

import codecs
import json
import re
import tomllib
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Any, Self

from mcpguard.errors import UsageError

MAX_BYTES = 32 * 2**20
MAX_DEPTH = 200

Keys = tuple[str | int, ...]
"""The way from a document's root to one of its values."""

STRING = r'"(?:[^"\\\n]++|\\.)*+"'
_COMMENT = re.compile(rf'({STRING}|"[^\n]*+)|//[^\n]*+|/\*(?s:.*?)(?:\*/|\Z)')
_TRAILING_COMMA = re.compile(rf'({STRING}|"[^\n]*+)|,(?=\s*+[\]}}])')
_TOKEN = re.compile(rf'{STRING}|[{{}}\[\],]|[^\s{{}}\[\],:"]++')
_TOML_KEY = rf"""(?:[\w.\- \t]|{STRING}|'[^'\n]*+')++"""
_TOML_LINE = re.compile(rf"^[ \t]*+(?:\[\[?(?P<table>{_TOML_KEY})\]|(?P<key>{_TOML_KEY})=)", re.MULTILINE)
_TOML_START = re.compile(r"(?:\s|#[^\n]*+)*+(?:\[[A-Za-z]|[\w.-]++ *=)")


def display_path(path: Path) -> str:
    """``path`` from the working folder or from ``~``, so that reports agree between machines."""
    path = path.absolute()
    if path.is_relative_to(Path.cwd()) and Path.cwd() != Path.home():
        return str(path.relative_to(Path.cwd()))
    return f"~/{path.relative_to(Path.home())}" if path.is_relative_to(Path.home()) else str(path)


def dig(value: Any, keys: Keys) -> Any:
    """The value at ``keys`` in nested objects, or None."""
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def dotted(keys: Keys) -> str:
    return "".join(f"[{key}]" if isinstance(key, int) else f".{key}" for key in keys).removeprefix(".")


def _decode(raw: bytes) -> str:
    utf16 = raw.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    return raw.decode("utf-16" if utf16 else "utf-8-sig").replace("\r\n", "\n").replace("\r", "\n")


def _blank(match: re.Match[str]) -> str:
    return match[1] or re.sub(r"[^\n]", " ", match[0])


def too_deep(value: Any) -> bool:
    level = [value]
    for _ in range(MAX_DEPTH):
        containers = (item for item in level if isinstance(item, dict | list))
        level = [
            child for item in containers for child in (item.values() if isinstance(item, dict) else item)
        ]
    return bool(level)


def _json_offsets(text: str) -> dict[Keys, int]:
    """Where each member's key, and each item, starts. Of duplicate keys the last counts, as in clients."""
    offsets: dict[Keys, int] = {}
    keys: list[Any] = []  # None stands for a key that has not been read yet
    for match in _TOKEN.finditer(text):
        token = match[0]
        if token in "]}":
            keys.pop()
        elif token == ",":
            keys[-1] = keys[-1] + 1 if isinstance(keys[-1], int) else None
        elif keys and keys[-1] is None:
            keys[-1] = json.loads(token)
            offsets[tuple(keys)] = match.start()
        else:
            if not keys or isinstance(keys[-1], int):
                offsets[tuple(keys)] = match.start()
            if token in "[{":
                keys.append(0 if token == "[" else None)
    return offsets


def _toml_offsets(text: str) -> dict[Keys, int]:
    """Where each table and each key that starts a line is."""
    offsets: dict[Keys, int] = {}
    table: Keys = ()
    for match in _TOML_LINE.finditer(text):
        keys: Keys = () if match["table"] else table
        with suppress(tomllib.TOMLDecodeError):
            node = tomllib.loads(f"{match['table'] or match['key']} = 0")
            while isinstance(node, dict):
                ((key, node),) = node.items()
                keys = (*keys, key)
                offsets.setdefault(keys, match.start())
            table = keys if match["table"] else table
    return offsets


class Document:
    """A parsed file. Comments and trailing commas are accepted in JSON, and an empty file is ``{}``."""

    def __init__(self, path: Path, text: str) -> None:
        self.path = path.absolute()
        self.name = display_path(path)
        self.text = text
        self._toml = path.suffix == ".toml" or ("json" not in path.suffix and bool(_TOML_START.match(text)))
        try:
            self.data: Any = tomllib.loads(text) if self._toml else json.loads(self._plain.rstrip() or "{}")
            deep = too_deep(self.data)
        except RecursionError:
            deep = True
        except ValueError as error:
            raise UsageError(
                f"{self.name} is not valid {'TOML' if self._toml else 'JSON'}: {error}"
            ) from None
        if deep:
            raise UsageError(f"{self.name} is nested more than {MAX_DEPTH} levels deep")

    @classmethod
    def read(cls, path: Path) -> Self:
        try:
            with path.open("rb") as file:
                raw = file.read(MAX_BYTES + 1)
            if len(raw) > MAX_BYTES:
                raise UsageError(f"{display_path(path)} is larger than {MAX_BYTES // 2**20} MiB")
            return cls(path, _decode(raw))
        except OSError as error:
            raise UsageError(f"cannot read {display_path(path)}: {error.strerror}") from None
        except UnicodeDecodeError as error:
            raise UsageError(f"{display_path(path)} is not UTF-8 text (at byte {error.start})") from None

    @cached_property
    def _plain(self) -> str:
        """The text as strict JSON, with every value still at its offset."""
        return _TRAILING_COMMA.sub(_blank, _COMMENT.sub(_blank, self.text))

    @cached_property
    def _offsets(self) -> dict[Keys, int]:
        return _toml_offsets(self.text) if self._toml else _json_offsets(self._plain)

    def offset(self, keys: Keys) -> int:
        """Where the value at ``keys`` is written, or else the nearest value that holds it."""
        known = next((keys[:n] for n in range(len(keys), 0, -1) if keys[:n] in self._offsets), ())
        offset = self._offsets.get(known, 0)
        if self._toml and known != keys:  # inside an inline table or an array
            holder = dig(self.data, keys[:-1])
            last = holder[keys[-1]] if isinstance(holder, list) and isinstance(keys[-1], int) else keys[-1]
            return max(offset, self.text.find(str(last), offset))
        return offset

    def line(self, keys: Keys) -> int:
        return self.text.count("\n", 0, self.offset(keys)) + 1

    def error(self, keys: Keys, problem: str) -> UsageError:
        return UsageError(f"{self.name}:{self.line(keys)}: {dotted(keys)} {problem}")
