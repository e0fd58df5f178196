"""Installing and running the official conformance suite, and the Node 22 that it needs."""

import json
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from mcpguard.cache import cache_dir, ensure
from tests.support import servers

SUITE = "@modelcontextprotocol/conformance"
VERSION = "0.1.16"
NODE = 22


def find_node() -> str:
    """The one on PATH if it is new enough, or else conda-forge's, installed once into the cache."""
    if node := shutil.which("node"):
        version = subprocess.run([node, "--version"], capture_output=True, text=True, check=True).stdout
        if int(version.lstrip("v").partition(".")[0]) >= NODE:
            return node
    if not shutil.which("micromamba"):
        sys.exit(f"the suite needs Node {NODE}: put that on PATH, or micromamba to install it")

    def build(folder: Path) -> None:
        create = ["create", "--quiet", "--yes", "--prefix", folder / "env", "--channel", "conda-forge"]
        subprocess.run(["micromamba", *create, f"nodejs={NODE}"], check=True, stdout=sys.stderr)

    return str(ensure(cache_dir("test-servers", f"node-{NODE}"), build) / "env/bin/node")


def install() -> Path:
    """The suite's program."""
    return servers.npm_install(f"{SUITE}@{VERSION}") / "node_modules" / SUITE / "dist/index.js"


def outcomes(node: str, url: str, suite: str = "all") -> dict[str, str]:
    """The status of each check. The suite's own default is ``active``."""
    with tempfile.TemporaryDirectory() as folder:
        command = [node, install(), "server", "--url", url, "--suite", suite, "--output-dir", folder]
        done = subprocess.run(command, capture_output=True, text=True, timeout=900, cwd=folder)
        found = {
            f"{file.parent.name.rsplit('-', 6)[0].removeprefix('server-')}/{check['id']}": check["status"]
            for file in Path(folder).rglob("checks.json")
            for check in json.loads(file.read_text())
            if check["status"] != "INFO"
        }
    if not found:
        sys.exit(f"the suite did not run:\n{done.stderr[-2000:]}")
    return found
