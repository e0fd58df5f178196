"""``check`` beside the official conformance suite, on one server-everything over HTTP on loopback.

python benchmarks/check.py [--runs N] [--node PATH]

They take turns, after one run each to warm up, which also leaves Python's bytecode as an install does.
Exits 1 if ``check`` is slower, or does not decide twice as many rules as the suite has checks.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import psutil

sys.path.insert(0, str(Path(__file__).parents[1]))

from benchmarks import official
from tests.support import servers

CALLS = ('echo={"message": "hello"}', 'get-structured-content={"location": "Chicago"}')


def rules_decided(url: str, calls: tuple[str, ...] = ()) -> tuple[int, str]:
    options = [word for call in calls for word in ("--call", call)]
    command = [sys.executable, "-m", "mcpguard", "check", url, "--format", "json", "--fail-on", "never"]
    done = subprocess.run([*command, *options], capture_output=True, text=True)
    if done.returncode:
        sys.exit(f"check did not complete:\n{done.stderr[-2000:]}")
    decided = [c for c in json.loads(done.stdout)["checks"] if c["outcome"] in ("gap", "conforms")]
    rules = {check["rule"] for check in decided}
    broken = {check["rule"] for check in decided if check["outcome"] == "gap"}
    for_clients = rules - {check["rule"] for check in decided if check["kind"] != "tolerates"}
    return len(rules), f"rules: {len(broken)} broken, {len(for_clients)} that bind only clients"


def checks_made(node: str, url: str) -> tuple[int, str]:
    statuses = list(official.outcomes(node, url, "active").values())
    return len(statuses), f"checks: {statuses.count('FAILURE')} failed"


def cpu_seconds() -> tuple[float, float]:
    """Of the clients, which have ended, and of the server, which is the one child that has not."""
    times, (server,) = os.times(), psutil.Process().children()
    return times.children_user + times.children_system, sum(server.cpu_times()[:2])


def timed(run: Callable[[], tuple[int, str]]) -> tuple[float, float, float, int, str]:
    before, start = cpu_seconds(), time.perf_counter()
    count, words = run()
    seconds, after = time.perf_counter() - start, cpu_seconds()
    return seconds, after[0] - before[0], after[1] - before[1], count, words


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--runs", type=int, default=7)
    parser.add_argument("--node", help=f"Node {official.NODE} or newer")
    arguments = parser.parse_args()
    node = arguments.node or official.find_node()
    with tempfile.TemporaryDirectory() as folder, servers.everything_over_http(Path(folder)) as url:
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        os.environ["PYTHONPYCACHEPREFIX"] = folder
        rivals = {
            f"conformance {official.VERSION}": lambda: checks_made(node, url),
            "`mcpguard check`": lambda: rules_decided(url),
            f"`mcpguard check` with {len(CALLS)} `--call`": lambda: rules_decided(url, CALLS),
        }
        rounds = [[timed(run) for run in rivals.values()] for _ in range(arguments.runs + 1)][1:]
    print(f"| Median of {arguments.runs} | Seconds | Range | CPU, client + server | Decided |")
    print("|" + " --- |" * 5)
    medians, counts = [], []
    for name, runs in zip(rivals, zip(*rounds, strict=True), strict=True):
        seconds, client, server, _, _ = zip(*runs, strict=True)
        *_, count, words = min(runs, key=lambda run: run[3])
        medians.append(statistics.median(seconds))
        counts.append(count)
        spread = f"{min(seconds):.2f} to {max(seconds):.2f}"
        cpu = f"{statistics.median(client):.2f} + {statistics.median(server):.2f}"
        print(f"| {name} | {medians[-1]:.2f} | {spread} | {cpu} | {count} {words} |")
    print(f"\n{os.cpu_count()} cores, load {os.getloadavg()[0]:.1f}")
    return int(medians[1] > medians[0] or counts[1] < 2 * counts[0])


if __name__ == "__main__":
    sys.exit(main())
