"""The server and the client of ``apps``, on each studied SDK."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from tests.support import servers

APPS = Path(__file__).with_name("apps")


@dataclass(frozen=True)
class Fixture:
    url: str
    """Of the running server."""
    client: list[str]
    """A command that lacks only a server's URL."""


@contextmanager
def fixture(target: str, node: str) -> Iterator[Fixture]:
    registry, _, requirement = target.partition(":")
    with tempfile.TemporaryDirectory() as scratch:
        apps = shutil.copytree(APPS, Path(scratch, "apps"))
        if registry == "pypi":
            program, suffix = str(servers.pypi_install(requirement) / "bin/python"), "py"
        else:
            (apps / "node_modules").symlink_to(servers.npm_install(requirement) / "node_modules")
            program, suffix = node, "mjs"
        port = servers.free_port()
        with servers.listening([program, apps / f"server.{suffix}", str(port)], port):
            yield Fixture(f"http://127.0.0.1:{port}/mcp", [program, str(apps / f"client.{suffix}")])
