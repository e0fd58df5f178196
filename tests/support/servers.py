"""Real servers, pinned and installed once into the user's cache. Each gets a scratch folder."""

import contextlib
import hashlib
import os
import socket
import subprocess
import sys
import time
from pathlib import Path

from uv import find_uv_bin

from mcpguard.cache import cache_dir, ensure
from mcpguard.wire.process import Command

NPM = {
    name: f"@modelcontextprotocol/server-{name}@2026.8.31"
    for name in ("everything", "filesystem", "memory", "sequential-thinking")
}
PYPI = {"time": "mcp-server-time==2026.10.19", "git": "mcp-server-git==2026.10.19"}
NAMES = [*NPM, *PYPI]

LOOPBACK = Path(__file__).with_name("loopback.cjs")


def _folder(kind, requirements):
    return cache_dir("test-servers", f"{kind}-{hashlib.sha256(repr(requirements).encode()).hexdigest()[:12]}")


def npm_install(*requirements):
    """A cached folder whose ``node_modules`` holds the packages."""

    def build(folder):
        (folder / "package.json").write_text("{}")
        flags = ["--ignore-scripts", "--no-audit", "--no-fund", "--loglevel=error"]
        subprocess.run(
            ["npm", "install", *flags, *requirements], cwd=folder, check=True, stdout=sys.__stderr__
        )

    return ensure(_folder("npm", requirements), build)


def pypi_install(*requirements):
    """A cached virtual environment that holds the packages."""

    def build(folder):
        subprocess.run([find_uv_bin(), "venv", "-q", "-p", sys.executable, folder], check=True)
        install = ["pip", "install", "-q", "--compile-bytecode", "-p", folder / "bin/python"]
        subprocess.run([find_uv_bin(), *install, *requirements], check=True)

    return ensure(_folder("pypi", (*requirements, sys.version)), build)


def node_servers():
    return npm_install(*NPM.values(), "@modelcontextprotocol/sdk@1.30.0")


def python_servers():
    """Also holds ``fastmcp`` and ``mcp`` 2.x, for servers of our own."""
    return pypi_install(*PYPI.values(), "fastmcp==4.2.10", "mcp==2.4.1")


def command(name, scratch):
    """The stdio command of one of ``NAMES``, with its data in ``scratch``."""
    if name in PYPI:
        argv = [str(python_servers() / "bin" / f"mcp-server-{name}")]
    else:
        argv = [
            "node",
            str(node_servers() / f"node_modules/@modelcontextprotocol/server-{name}/dist/index.js"),
        ]
    env = {}
    if name == "git":
        subprocess.run(["git", "init", "-q", "-b", "main", scratch], check=True)
        argv += ["--repository", str(scratch)]
    elif name == "time":
        argv += ["--local-timezone", "UTC"]
    elif name == "filesystem":
        argv.append(str(scratch))
    elif name == "memory":
        env["MEMORY_FILE_PATH"] = str(scratch / "memory.jsonl")
    return Command(argv, env, scratch)


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@contextlib.contextmanager
def listening(argv, port, *, env=None, cwd=None, stderr=subprocess.DEVNULL):
    """Run a command for the length of the block, from when it accepts connections on loopback."""
    with subprocess.Popen(
        argv, env=os.environ | (env or {}), cwd=cwd, stdin=subprocess.DEVNULL, stdout=stderr, stderr=stderr
    ) as process:
        try:
            deadline = time.monotonic() + 90
            while True:
                with socket.socket() as probe:
                    if probe.connect_ex(("127.0.0.1", port)) == 0:
                        break
                assert process.poll() is None and time.monotonic() < deadline, f"{argv} did not listen"
                time.sleep(0.02)
            yield process
        finally:
            process.terminate()
            try:
                process.wait(5)
            except subprocess.TimeoutExpired:
                process.kill()


@contextlib.contextmanager
def everything_over_http(scratch, transport="streamableHttp"):
    """The URL of a running ``server-everything``, held to loopback. ``transport`` may be ``sse``."""
    port, script = free_port(), command("everything", scratch).argv[1]
    with listening(
        ["node", "-r", str(LOOPBACK), script, transport], port, env={"PORT": str(port)}, cwd=scratch
    ):
        yield f"http://127.0.0.1:{port}/{'sse' if transport == 'sse' else 'mcp'}"
