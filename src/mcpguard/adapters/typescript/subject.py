"""An installed TypeScript SDK."""

import json
from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import Path

from mcpguard.adapters.interface import Model, SourceIndex
from mcpguard.adapters.typescript import node
from mcpguard.adapters.typescript.checkout import Checkout
from mcpguard.adapters.typescript.packages import Packages
from mcpguard.errors import UsageError
from mcpguard.model import Poc, Target
from mcpguard.scenario.script import Reproduction
from mcpguard.wire.process import Command


def supported_revisions(packages: Packages) -> list[str]:
    revisions: list[str] = json.loads(node.ask(node.script("describe.mjs", packages=packages), "load the SDK"))
    return revisions


class TypeScriptSubject:
    def __init__(
        self, name: str, packages: Packages, revisions: Sequence[str], checkout: Checkout | None = None
    ) -> None:
        self.target = Target(
            name=name,
            version=packages[name].version,
            commit=None,
            language="typescript",
            dependencies={other: package.version for other, package in packages.items() if other != name},
        )
        self.revisions = revisions
        self.packages = packages
        self._checkout = checkout

    def models(self, revision: str) -> Mapping[str, Model]:
        return {}

    def index(self) -> SourceIndex:
        return SourceIndex({}, [])

    def puppet(self) -> Command:
        return node.script("puppet.mjs", packages=self.packages)

    def poc(self, reproduction: Reproduction) -> Poc:
        raise NotImplementedError

    def poc_command(self, file: Path) -> Command:
        return node.script("launch.mjs", str(file.absolute()), packages=self.packages)
