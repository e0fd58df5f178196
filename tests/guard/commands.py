"""The guard as a process, and a blocking client for it."""

import contextlib
import itertools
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

_ids = itertools.count()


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


def mixed(process, messages, in_flight=100, *, ordered=True):
    """Exchange that many messages of several kinds with ``ECHO``, and see each arrive once.

    Unless ``ordered``, as over HTTP, only the messages of one request have an order.
    """
    expected, total, logs = {}, 0, set()
    while total < messages or expected or logs:
        while total < messages and len(expected) < in_flight:
            id = next(_ids)
            data, expected[id] = [
                (line("ping", id), ["result"]),
                (call(id, f"text {id}"), ["result"]),
                (call(id, f"text {id}", _meta={"progressToken": id}), ["progressToken", "result"]),
                (line("vendor/unknown", id), ["error"]),
            ][id % 4]
            logs.update([id] if id % 4 == 2 else [])
            send(process, data)
            total += 4 if id % 4 == 2 else 2
        got = json.loads(process.stdout.readline())
        body = got.get("params", got)
        id = body.get("id", body.get("progressToken", body.get("data")))
        assert not ordered or id == next(iter(expected)), got
        if "data" in body:
            logs.remove(id)
            continue
        assert expected[id].pop(0) in body and "mcpguard" not in str(got.get("error")), got
        if not expected[id]:
            del expected[id]
