"""A coding agent's recorded answers, run again as `audit --answers` runs them, beside the library.

python -m benchmarks.agent

The 44 rules are a seeded sample of the MUST rules of 2025-11-25 that bind a client or a server, outside
authorization. Only where a citation points is recorded, so its text is read from the SDK.
"""

import json
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

import yaml

import mcpguard
from benchmarks.audits import STUDIED, full_audit, heading, row
from mcpguard.spec.revisions import LEGACY


def replay(target: str, recorded: dict, folder: Path) -> mcpguard.Report:
    options = [word for id in recorded["answers"] for word in ("--rules", id)]
    subprocess.run([sys.executable, "-m", "mcpguard", "packets", target, folder, *options], check=True)
    for id, answer in recorded["answers"].items():
        citations = []
        for path, _, line in (place.rpartition(":") for place in answer["cites"]):
            text = (folder / "source" / path).read_text().split("\n")[int(line) - 1]
            citations.append({"path": path, "line": int(line), "text": text})
        opinion = {"verdict": answer["verdict"], "reason": answer["reason"], "citations": citations}
        (folder / f"answers/{id}.yaml").write_text(json.dumps(opinion))
        (folder / f"answers/{id}.scenarios.yaml").write_text(answer.get("scenarios", ""))
    (folder / "reviews").mkdir()
    for name, review in recorded["reviews"].items():
        (folder / f"reviews/{name}.yaml").write_text(json.dumps(review))
    return mcpguard.audit(target, track="behavioral", revision=LEGACY, library=False, answers=folder)


def gaps(report: mcpguard.Report) -> set[str]:
    """The questions, as ``RULE.ROLE.REVISION``, on which a report has a gap."""
    return {f"{one.rule}.{one.role}.{one.revision}" for one in report.checks if one.outcome == "gap"}


def main() -> None:
    lists = []
    compared = ("Questions with a gap for both", "For the agent alone", "For the library alone")
    heading("SDK", "Questions", "Candidates", "Confirmed", "Not confirmed", *compared, "Now in the library")
    for language, target in STUDIED.items():
        recorded = yaml.safe_load(Path(__file__).with_name(f"{language}.yaml").read_text())
        with tempfile.TemporaryDirectory() as folder:
            report = replay(target, recorded, Path(folder))
        agent, library = gaps(report), set(recorded["library"])
        counts = [report.sections["auditor"][key] for key in ("questions", "candidates", "confirmed")]
        statuses = Counter(one["status"] for one in report.sections.get("unproven_candidates", ()))
        unproven = ", ".join(f"{count} {status}" for status, count in statuses.most_common())
        sets = agent & library, agent - library, library - agent, (agent - library) & gaps(full_audit(target))
        row(f"`{target}`", *counts, unproven, *map(len, sets))
        for title, ids in (("the agent alone", agent - library), ("the library alone", library - agent)):
            lists.append(f"- {language}, {title}: " + ", ".join(sorted(ids)).replace(f".{LEGACY}", ""))
    print("", *lists, sep="\n")


if __name__ == "__main__":
    main()
