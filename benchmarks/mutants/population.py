"""Which mutants there are, and which of them a seed draws.

Structural: in the file of the protocol's models, each field's type becomes "anything", each required field
becomes optional, and each constraint is dropped. `method` is left alone, since the SDKs dispatch on it.

Behavioral: in the client, server, shared and experimental folders, without ``OUT_OF_SCOPE``, each branch of
an `if` that makes a protocol error or an HTTP refusal is removed. In the ``CORE`` files so is each that
raises a new exception of any other type, since the SDKs enforce many rules with plain exceptions.
"""

import random
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType

import tree_sitter_python
import tree_sitter_typescript
from tree_sitter import Language, Node, Parser

from benchmarks.mutants.guards import PROTOCOL_ERROR, remove_guards
from benchmarks.mutants.mutant import Mutant
from benchmarks.mutants.pydantic_models import weaken_models
from benchmarks.mutants.zod_models import weaken_schemas
from tests.support import python_sdk, typescript_sdk

FOLDERS = ("client", "server", "shared", "experimental")
OUT_OF_SCOPE = re.compile(r"auth|client/middleware|websocket|/sse\.")
"""OAuth with its fetch middleware, WebSocket, and the SSE transport of an older revision."""
CORE = re.compile(
    r"(client|server|shared)/(session|protocol|index|lowlevel/server|validation|stdio.*|.*streamable.*)\.\w+",
    re.IGNORECASE,
)
"""The session, the low-level server, the client and the transports."""
SIZES = {"structural": 30, "behavioral": 25}
"""How many mutants a sample takes of each language."""


@dataclass(frozen=True)
class Sdk:
    language: str
    version: str
    support: ModuleType
    root: str
    """Where the source lies in a copy."""
    suffix: str
    grammar: Language
    weaken: Callable[[Node, str, str], Iterator[Mutant]]
    mark: str
    """Code to put before a statement, which appends a line with ``number`` to ``file``.

    The statement may be a branch without braces. ``declaration`` is ";" if it is one, and so cannot be.
    """
    mark_import: str = ""

    def copy(self, folder: Path) -> Path:
        """Make ``folder`` a target that may be patched. Returns the root of its source."""
        return self.support.copy_sdk(folder, self.version) / self.root

    def parse(self, source: bytes) -> Node:
        return Parser(self.grammar).parse(source).root_node

    def mutants(self, source: Path) -> list[Mutant]:
        models = f"types{self.suffix}"
        found = list(self.weaken(self.parse((source / models).read_bytes()), self.language, models))
        for file in sorted(file for name in FOLDERS for file in (source / name).rglob(f"*{self.suffix}")):
            path = file.relative_to(source).as_posix()
            if not OUT_OF_SCOPE.search(path):
                guards = remove_guards(self.parse(file.read_bytes()), self.language, path)
                found += [one for one in guards if one.operator == PROTOCOL_ERROR or CORE.fullmatch(path)]
        return found


PYTHON = Sdk(
    "python",
    "1.26.0",
    python_sdk,
    "src/mcp",
    ".py",
    Language(tree_sitter_python.language()),
    weaken_models,
    "with open({file}, 'a') as _marks: print({number}, file=_marks)\n{indent}",
)
TYPESCRIPT = Sdk(
    "typescript",
    "1.29.0",
    typescript_sdk,
    "node_modules/@modelcontextprotocol/sdk/dist/esm",
    ".js",
    Language(tree_sitter_typescript.language_typescript()),
    weaken_schemas,
    "if (markFs.appendFileSync({file}, '{number}\\n')); else {declaration}",
    "\nimport markFs from 'node:fs';\n",
)
SDKS = (PYTHON, TYPESCRIPT)


def sample(population: list[Mutant], seed: int, sizes: dict[str, int] = SIZES) -> list[Mutant]:
    """Seed N draws from what the seeds 1 to N-1 have left, so that no two samples share a mutant."""
    drawn: list[Mutant] = []
    for track, size in sizes.items():
        left = sorted((one for one in population if one.track == track), key=lambda one: one.id)
        for earlier in range(1, seed + 1):
            random.Random(earlier).shuffle(left)
            taken, left = left[:size], left[size:]
        drawn += taken
    return drawn
