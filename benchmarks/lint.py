"""The speed and memory of ``mcpguard lint``, beside a loop that only parses the same lines.

python benchmarks/lint.py [--messages N] [--gigabyte]

Targets: 50,000 messages a second, and a file of 1 GB in under 200 MB. Times are CPU times of the whole
command, start-up included. Logs are written to a temporary folder and removed.
"""

import argparse
import itertools
import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from mcpguard.spec.revisions import LEGACY, MODERN
from mcpguard.wire.meta import SERVER_INFO, with_request_meta

PARSE_ONLY = "import json, sys\nfor line in open(sys.argv[1]): json.loads(line)"
INFO = {"name": "bench", "version": "1"}
CAPABILITIES = {"tools": {}, "resources": {}, "logging": {}}
TOOL = {
    "name": "weigh",
    "inputSchema": {"type": "object", "properties": {"item": {"type": "string"}}, "required": ["item"]},
    "outputSchema": {"type": "object", "properties": {"grams": {"type": "number"}}, "required": ["grams"]},
}


def exchange(revision: str, faulty: bool, padding: int) -> Iterator[tuple[str, dict[str, Any]]]:
    """An opening, then for ever: a call with progress and a structured result, a plain call, and a read."""
    ids = itertools.count(1)
    modern = revision == MODERN
    extra = {"resultType": "complete", "_meta": {SERVER_INFO: INFO}} if modern else {}
    cached = {"ttlMs": 0, "cacheScope": "public"} if modern else {}

    def call(method: str, params: Any, result: Any, *between: Any) -> Iterator[tuple[str, dict[str, Any]]]:
        id = next(ids)
        yield "client", with_request_meta({"id": id, "method": method, "params": params}, revision)
        yield from (("server", message) for message in between)
        yield "server", {"id": id, "result": result | extra}

    if modern:
        yield from call(
            "server/discover", {}, {"supportedVersions": [MODERN], "capabilities": CAPABILITIES} | cached
        )
    else:
        offer = {"protocolVersion": LEGACY, "capabilities": {}, "clientInfo": INFO}
        yield from call(
            "initialize", offer, {"protocolVersion": LEGACY, "capabilities": CAPABILITIES, "serverInfo": INFO}
        )
        yield "client", {"method": "notifications/initialized"}
    yield from call(
        "tools/list", {}, {"tools": [TOOL, {"name": "stir", "inputSchema": {"type": "object"}}]} | cached
    )
    text = "flour, " * (3 + padding // 7)
    for token in itertools.count():
        grams = "many" if faulty else token
        yield from call(
            "tools/call",
            {"name": "weigh", "arguments": {"item": "flour"}, "_meta": {"progressToken": token}},
            {
                "content": [{"type": "text", "text": f'{{"grams": {token}}}'}],
                "structuredContent": {"grams": grams},
            },
            {"method": "notifications/progress", "params": {"progressToken": token, "progress": 1}},
        )
        yield from call("tools/call", {"name": "stir"}, {"content": [{"type": "text", "text": text}]})
        uri = f"pantry://shelf/{token}"
        yield from call("resources/read", {"uri": uri}, {"contents": [{"uri": uri, "text": text}]} | cached)


def write(
    path: Path,
    count: int,
    revision: str = LEGACY,
    *,
    bare: bool = False,
    array: bool = False,
    faulty: bool = False,
    padding: int = 0,
) -> None:
    with path.open("w") as file:
        for index, (sender, message) in enumerate(
            itertools.islice(exchange(revision, faulty, padding), count)
        ):
            message = {"jsonrpc": "2.0", **message}
            entry = json.dumps(message if bare else {"from": sender, "message": message})
            file.write(f"{',' if index else '['}{entry}" if array else f"{entry}\n")
        file.write("]" * array)


def measure(*arguments: str) -> tuple[int, float, float]:
    """The exit status, CPU seconds and peak megabytes of a Python process."""
    with subprocess.Popen([sys.executable, *arguments], stderr=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
    return (
        process.returncode,
        usage.ru_utime + usage.ru_stime,
        usage.ru_maxrss / (1 << (20 if sys.platform == "darwin" else 10)),
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument(
        "--messages", type=int, default=100_000, help="the usual size; ten times it is run too"
    )
    parser.add_argument("--gigabyte", action="store_true", help="also lint a file of over 1 GB")
    options = parser.parse_args()
    usual = options.messages
    cases: list[tuple[str, int, dict[str, Any]]] = [
        (LEGACY, usual, {}),
        (LEGACY, 10 * usual, {}),
        (MODERN, usual, {"revision": MODERN}),
        (MODERN, 10 * usual, {"revision": MODERN}),
        (f"{LEGACY}, bare messages", 10 * usual, {"bare": True}),
        (f"{LEGACY}, one array", 10 * usual, {"array": True}),
        (f"{LEGACY}, every 7th at fault", 10 * usual, {"faulty": True}),
    ]
    if options.gigabyte:
        cases.append((f"{LEGACY}, longer texts", 2_500_000, {"padding": 1_000}))
    print("| Log | Messages | MB | CPU s | Messages/s | Peak MB | Report KB | json.loads alone, CPU s |")
    print("| --- |" + " ---: |" * 7)
    with tempfile.TemporaryDirectory() as folder:
        log, report = Path(folder, "log.jsonl"), Path(folder, "report.json")
        for name, count, shape in cases:
            write(log, count, **shape)
            status, seconds, peak = measure(
                "-m", "mcpguard", "lint", str(log), "--format", "json", "-o", str(report)
            )
            if (
                status != shape.get("faulty", 0)
                or json.loads(report.read_bytes())["files"][0]["messages"] != count
            ):
                sys.exit(f"lint gave a wrong answer for {name} (exit status {status})")
            parsing = "-" if "array" in shape else f"{measure('-c', PARSE_ONLY, str(log))[1]:.1f}"
            print(
                f"| {name} | {count:,} | {log.stat().st_size / 1e6:,.0f} | {seconds:.1f} "
                f"| {count / seconds:,.0f} | {peak:.0f} "
                f"| {report.stat().st_size / 1e3:.0f} | {parsing} |",
                flush=True,
            )


if __name__ == "__main__":
    main()
