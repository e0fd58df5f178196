"""How ``guard`` and ``pin`` are told of a server."""

import os
import re
from typing import Annotated

import typer

from mcpguard.errors import UsageError
from mcpguard.wire.headers import TOKEN
from mcpguard.wire.process import Command

Server = Annotated[
    list[str] | None,
    typer.Argument(
        metavar="(URL | -- COMMAND...)", help="A Streamable HTTP endpoint, or a stdio server's command."
    ),
]
Headers = Annotated[
    list[str] | None,
    typer.Option(
        "--header",
        "-H",
        metavar="'NAME: VALUE'",
        help="Send this header to the URL; ${NAME} is read from the environment. Repeatable.",
    ),
]


def read_server(words: list[str] | None, headers: list[str] | None) -> tuple[str | Command, dict[str, str]]:
    if not words:
        raise UsageError("name a server: a URL, or a command after --")
    if not re.match(r"[A-Za-z]\w*://", words[0]):
        if headers:
            raise UsageError("--header applies to a URL, not to a command")
        return Command(words), {}
    if len(words) > 1:
        raise UsageError("give one URL, or a command after --")
    return words[0], dict(map(_header, headers or ()))


def _header(text: str) -> tuple[str, str]:
    name, colon, value = (part.strip() for part in text.partition(":"))
    if not (colon and TOKEN.fullmatch(name)):
        raise UsageError("--header takes 'NAME: VALUE'")

    def variable(match: re.Match[str]) -> str:
        if match[1] not in os.environ:
            raise UsageError(f"--header {name} uses the variable {match[1]}, which is not set")
        return os.environ[match[1]].strip()

    value = re.sub(r"\$\{(?:env:)?(\w+)\}", variable, value)
    if "\n" in value or "\r" in value:
        raise UsageError(f"--header {name} has a line break in its value")
    return name.lower(), value
