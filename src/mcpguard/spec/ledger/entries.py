"""The format of a ledger file. docs/ledger.md describes it."""

from pathlib import Path
from typing import Annotated, Literal

import msgspec
import yaml
from msgspec import Meta, Struct

from mcpguard.errors import UsageError
from mcpguard.model import Constraint, Level, Place, Rule

FORMAT_VERSION = 1

Actor = Literal[
    "client",
    "server",
    "both",
    "host",
    "application",
    "intermediary",
    "authorization-server",
    "extension-author",
]
_Text = Annotated[str, Meta(min_length=1)]
_Place = Annotated[str, Meta(pattern=r"^\S+ [^\s#]+#\S* [0-9a-f]{8}$")]
_Constraint = Annotated[str, Meta(pattern=r"^\S+ \S+$")]


class _Entry(Struct, kw_only=True, forbid_unknown_fields=True):
    id: Annotated[str, Meta(pattern=r"^[a-z-]+\.[a-z0-9-]+$")]
    level: Level
    actor: Actor
    summary: _Text
    tested: tuple[Literal["scenario", "monitor"], ...] = ()
    untested: _Text | None = None
    schema: tuple[_Constraint, ...] = ()
    source: _Text | None = None
    stated: Annotated[list[_Place], Meta(min_length=1)]
    restated: tuple[_Place, ...] = ()

    def __post_init__(self) -> None:
        if bool(self.tested) == bool(self.untested):
            raise ValueError(f"{self.id} needs either `tested` or `untested`")
        if len(dict(map(parse_place, self.stated))) < len(self.stated):
            raise ValueError(f"{self.id} is stated twice in one revision; move one line to `restated`")

    def rule(self) -> Rule:
        return Rule(
            id=self.id,
            level=self.level,
            actor=self.actor,
            summary=self.summary,
            places=dict(map(parse_place, self.stated)),
            tested=self.tested,
            reason=self.untested,
            constraints=tuple(Constraint(*each.split()) for each in self.schema),
            restated=tuple(map(parse_place, self.restated)),
            source=self.source,
        )


class _Versioned(Struct):
    version: int


class _Topic(_Versioned, forbid_unknown_fields=True):
    rules: list[_Entry]


def read_topic(path: Path) -> dict[str, Rule]:
    """The rules of one file, by id."""
    try:
        document = yaml.load(path.read_bytes(), getattr(yaml, "CSafeLoader", yaml.SafeLoader))
        if (version := msgspec.convert(document, _Versioned).version) != FORMAT_VERSION:
            raise ValueError(f"it has format version {version}, and this MCPGuard reads {FORMAT_VERSION}")
        found: dict[str, Rule] = {}
        for entry in msgspec.convert(document, _Topic).rules:
            if entry.id in found:
                raise ValueError(f"{entry.id} is entered twice")
            if not entry.id.startswith(f"{path.stem}."):
                raise ValueError(f"{entry.id} belongs to another topic")
            found[entry.id] = entry.rule()
    except (OSError, ValueError, yaml.YAMLError, msgspec.ValidationError) as error:
        raise UsageError(f"cannot read the ledger file {path}: {error}") from error
    return found


def parse_place(line: str) -> tuple[str, Place]:
    """The revision and place in ``REVISION PAGE#ANCHOR HASH``."""
    revision, address, digest = line.split()
    page, _, anchor = address.partition("#")
    return revision, Place(page, anchor, digest)


def format_place(revision: str, place: Place) -> str:
    return f"{revision} {place.page}#{place.anchor} {place.hash}"
