"""The official conformance suite against server-everything, directly and through ``guard --listen``.

python benchmarks/guard_conformance.py [--node PATH]

The suite needs Node 22. Exits 1 if a check that passes directly does not pass through the guard.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

from tests.guard.commands import listening
from tests.support import servers

SUITE = "@modelcontextprotocol/conformance"
VERSION = "0.1.16"


def outcomes(node: str, url: str) -> dict[str, str]:
    """The status of each check."""
    program = servers.npm_install(f"{SUITE}@{VERSION}") / "node_modules" / SUITE / "dist/index.js"
    with tempfile.TemporaryDirectory() as folder:
        command = [node, program, "server", "--url", url, "--suite", "all", "--output-dir", folder]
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


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--node", default="node")
    node = parser.parse_args().node
    with tempfile.TemporaryDirectory() as folder, servers.everything_over_http(Path(folder)) as url:
        runs = {"direct": outcomes(node, url)}
        for name, server in (("HTTP", [url]), ("stdio", servers.command("everything", Path(folder)).argv)):
            with listening("--", *server) as guarded:
                runs[f"--listen to {name}"] = outcomes(node, guarded)
    print("| Route | Passed | Failed | Warnings | Worse than direct | Better |\n| --- |" + " --- |" * 5)
    passed = {name: {id for id in run if run[id] == "SUCCESS"} for name, run in runs.items()}
    for name, run in runs.items():
        counts = Counter(run.values())
        differences = (passed["direct"] - passed[name], passed[name] - passed["direct"])
        cells = [counts[status] for status in ("SUCCESS", "FAILURE", "WARNING")]
        print(
            "|",
            " | ".join(map(str, [name, *cells, *(", ".join(sorted(ids)) or "none" for ids in differences)])),
            "|",
        )
    return int(any(passed["direct"] - ids for ids in passed.values()))


if __name__ == "__main__":
    sys.exit(main())
