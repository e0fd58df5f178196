"""The guard as a process, and a blocking client for it."""

import contextlib
import json
import subprocess
import sys
from pathlib import Path

from tests.support import servers

PROGRAMS = Path(__file__).with_name("programs")
MCPGUARD = [sys.executable, "-m", "mcpguard"]
GUARD = [*MCPGUARD, "guard"]
ECHO = [sys.executable, "-S", str(PROGRAMS / "echo.py")]
OFFER = {"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": {"name": "t", "version": "1"}}


def line(method, id=None, params=None):
    message = {"jsonrpc": "2.0", "id": id, "method": method, "params": params}
    kept = {key: value for key, value in message.items() if value is not None}
    return json.dumps(kept, separators=(",", ":")).encode() + b"\n"


def call(id, text="hello", **more):
    return line("tools/call", id, {"name": "echo", "arguments": {"text": text}, **more})


OPENING = [line("initialize", "open", OFFER), line("notifications/initialized"), line("tools/list", "list")]


@contextlib.contextmanager
def talking(argv, **options):
    """A stdio server or guard, past its handshake and its listing."""
    with subprocess.Popen(argv, stdin=subprocess.PIPE, stdout=subprocess.PIPE, **options) as process:
        try:
            for data in OPENING:
                send(process, data)
                assert b'"id"' not in data or b'"result"' in process.stdout.readline()
            yield process
        finally:
            process.terminate()


def send(process, data):
    process.stdin.write(data)
    process.stdin.flush()


@contextlib.contextmanager
def listening(*arguments, **options):
    """The URL of ``guard --listen`` with these further arguments."""
    port = servers.free_port()
    with servers.listening([*GUARD, "--listen", str(port), *arguments], port, **options):
        yield f"http://127.0.0.1:{port}/mcp"


def mixed(process, messages, in_flight=100):
    """Exchange that many messages of five kinds with ``ECHO``, and check each one and their order."""
    expected, sent, total = [], 0, 0
    offset = process.ids = getattr(process, "ids", 0)
    while total < messages or expected:
        while total < messages and len(expected) < in_flight:
            id, kind = offset + sent, sent % 4
            answers = [(id, "result")]
            if kind == 0:
                data = line("ping", id)
            elif kind == 1:
                data = call(id, f"text {id}")
            elif kind == 2:
                data = call(id, f"text {id}", _meta={"progressToken": id})
                answers = [(id, "progressToken"), (id, "data"), *answers]
            else:
                data, answers = line("vendor/unknown", id), [(id, "error")]
            send(process, data)
            expected.append(answers)
            sent, total = sent + 1, total + 1 + len(answers)
        for id, key in expected.pop(0):
            got = json.loads(process.stdout.readline())
            assert (
                got["id"] == id and key in got if key in ("result", "error") else got["params"][key] == id
            ), got
            assert "mcpguard" not in str(got.get("error")), got
    process.ids += sent
