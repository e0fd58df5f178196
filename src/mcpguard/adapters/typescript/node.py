"""Finding Node.js, and running the scripts in ``runtime/`` with it."""

import functools
import json
import re
import shutil
from pathlib import Path

from mcpguard.adapters.typescript.packages import Packages
from mcpguard.errors import RunError
from mcpguard.masking import mask
from mcpguard.text import printable, shorten
from mcpguard.wire.process import Command, CommandError, describe_status, run

RUNTIME = Path(__file__).with_name("runtime")
OLDEST_NODE = (20, 6)
TIMEOUT = 30.0
"""Seconds for one script, most of which go to importing the SDK."""

_MAX_OUTPUT = 16 << 20
_ANSWER = "\nMCPGUARD_ANSWER "
_ADVICE = "auditing the TypeScript SDK needs Node.js 20.6 or newer, from https://nodejs.org"


def find_node() -> str:
    found = shutil.which("node")
    if found is None:
        raise RunError(f"Node.js is not on the PATH; {_ADVICE}")
    return _checked(found)


@functools.cache
def _checked(launcher: str) -> str:
    """The binary itself, since a version manager's shim does not work in a scrubbed environment."""
    ended = run(
        Command([launcher, "-p", "process.version+' '+process.execPath"]), timeout=TIMEOUT, inherit_env=True
    )
    found = re.search(r"^(v(\d+)\.(\d+)\S*) (.+)$", ended.stdout, re.MULTILINE)
    if found is None:
        raise RunError(f"{launcher} does not work: {cause(ended.stderr or ended.stdout)}; {_ADVICE}")
    if (int(found[2]), int(found[3])) < OLDEST_NODE:
        raise RunError(f"{launcher} is Node.js {printable(found[1])}; {_ADVICE}")
    return found[4]


def script(name: str, *arguments: str, packages: Packages | None = None) -> Command:
    folders = {name: str(package.folder) for name, package in (packages or {}).items()}
    # The flag lets a script resolve packages from a folder other than its own.
    argv = [find_node(), "--experimental-import-meta-resolve", str(RUNTIME / name), *arguments]
    return Command(argv, {"MCPGUARD_PACKAGES": json.dumps(folders)})


def ask(command: Command, doing: str, question: bytes | None = None) -> str:
    """The JSON that a script answers with, whatever else the SDK prints."""
    try:
        ended = run(command, timeout=TIMEOUT, stdin=question, max_output=_MAX_OUTPUT)
    except CommandError as error:
        raise RunError(f"cannot {doing}: {error}") from error
    _, answered, rest = ended.stdout.rpartition(_ANSWER)
    if ended.status or not answered:
        raise RunError(f"cannot {doing}: node {describe_status(ended.status)}: {cause(ended.stderr)}")
    return rest.partition("\n")[0]


def cause(output: str) -> str:
    """The line of a program's output that says what went wrong."""
    lines = [line.strip() for line in output.splitlines() if line.strip()]
    errors = [line for line in lines if re.match(r"\w*Error\b", line)]
    return printable(shorten(mask((errors or lines or ["it gave no reason"])[-1]), 300))
