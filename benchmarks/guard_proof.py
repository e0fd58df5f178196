"""The audit's inbound probes against real SDKs, without the guard and with it in between.

python benchmarks/guard_proof.py [TARGET...] [--checks GLOB] [--revision DATE]

Exits 1 if a control fails through the guard, or if a MUST or the schema has a gap through it whose rule is
not explained in the last section of docs/guard.md.
"""

import argparse
import asyncio
import sys
from collections import Counter
from pathlib import Path

ROOT = Path(__file__).parents[1]
sys.path.insert(0, str(ROOT))

from mcpguard.adapters.registry import open_target  # noqa: E402
from mcpguard.spec.revisions import LEGACY  # noqa: E402
from mcpguard.spec.source import load_spec  # noqa: E402
from tests.guard.proof import prove  # noqa: E402

TARGETS = ["pypi:mcp==1.26.0", "npm:@modelcontextprotocol/sdk@1.29.0"]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("targets", nargs="*", metavar="TARGET", default=TARGETS)
    parser.add_argument("--checks", action="append", metavar="GLOB", help="Only checks with such an id.")
    parser.add_argument("--revision", default=LEGACY)
    arguments = parser.parse_args()
    explanations = (ROOT / "docs/guard.md").read_text().partition("## What a proxy cannot close")[2]
    explained, failures = Counter[str](), []
    print("| SDK | Probes | Controls that pass | MUST and schema gaps | Closed | Other gaps | Closed |")
    print("| --- |" + " ---: |" * 6)
    for target in arguments.targets:
        probes = asyncio.run(
            prove(open_target(target), load_spec(), arguments.checks or ["*"], arguments.revision)
        )
        cells = [len(probes), sum(probe.control_passed for probe in probes)]
        for mandatory in (True, False):
            gaps = [each for each in probes if each.bare.outcome == "gap" and each.mandatory == mandatory]
            cells += [len(gaps), sum(each.guarded.outcome == "conforms" for each in gaps)]
        print(f"| {target} |", " | ".join(f"{cell:,}" for cell in cells), "|", flush=True)
        for probe in probes:
            check = probe.guarded
            if probe.control_passed and (check.outcome == "conforms" or not probe.mandatory):
                continue
            if probe.control_passed and probe.bare.outcome == "gap" and f"`{check.rule}`" in explanations:
                explained[f"{target}: {check.rule}"] += 1
            else:
                failures.append(f"{target}: {check.id}: {check.outcome} ({check.reason})")
    print("\nOpen, and explained:", *(f"{name} ({count})" for name, count in explained.items()), sep="\n- ")
    if failures:
        print("\nFailures:", *failures, sep="\n- ")
    return int(bool(failures))


if __name__ == "__main__":
    sys.exit(main())
