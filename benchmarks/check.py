"""``check`` beside the official conformance suite, on one server-everything over HTTP on loopback.

python benchmarks/check.py [--runs N] [--node PATH]

They take turns, after one run each to warm up. Exits 1 if ``check`` is slower, or does not decide twice as
many rules as the suite has checks.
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


def timed(run: Callable[[], tuple[int, str]]) -> tuple[float, float, int, str]:
    """The CPU time is the client's alone, since the server has not ended yet."""
    start, before = time.perf_counter(), os.times()
    count, words = run()
    after = os.times()
    cpu = after.children_user + after.children_system - before.children_user - before.children_system
    return time.perf_counter() - start, cpu, count, words


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--runs", type=int, default=7)
    parser.add_argument("--node", help=f"Node {official.NODE} or newer")
    arguments = parser.parse_args()
    node = arguments.node or official.find_node()
    with tempfile.TemporaryDirectory() as folder, servers.everything_over_http(Path(folder)) as url:
        rivals = {
            f"conformance {official.VERSION}": lambda: checks_made(node, url),
            "`mcpguard check`": lambda: rules_decided(url),
            f"`mcpguard check` with {len(CALLS)} `--call`": lambda: rules_decided(url, CALLS),
        }
        rounds = [[timed(run) for run in rivals.values()] for _ in range(arguments.runs + 1)][1:]
    print(f"| Median of {arguments.runs} | Seconds | Range | CPU seconds | Decided |\n|" + " --- |" * 5)
    medians, counts = [], []
    for name, runs in zip(rivals, zip(*rounds, strict=True), strict=True):
        seconds, cpu, _, _ = zip(*runs, strict=True)
        _, _, count, words = min(runs, key=lambda run: run[2])
        medians.append(statistics.median(seconds))
        counts.append(count)
        spread = f"{min(seconds):.2f} to {max(seconds):.2f}"
        print(f"| {name} | {medians[-1]:.2f} | {spread} | {statistics.median(cpu):.2f} | {count} {words} |")
    print(f"\n{os.cpu_count()} cores, load {os.getloadavg()[0]:.1f}")
    return int(medians[1] > medians[0] or counts[1] < 2 * counts[0])


if __name__ == "__main__":
    sys.exit(main())
