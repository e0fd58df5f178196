"""The official conformance suite against server-everything, directly and through ``guard --listen``.

python benchmarks/guard_conformance.py [--node PATH]

The suite needs Node 22. Exits 1 if a check that passes directly does not pass through the guard.
"""

import argparse
import sys
import tempfile
from collections import Counter
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

from benchmarks.official import find_node, outcomes
from tests.guard.commands import listening
from tests.support import servers


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--node")
    node = parser.parse_args().node or find_node()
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
