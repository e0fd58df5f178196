"""The results as Markdown."""

from collections import Counter
from collections.abc import Callable
from pathlib import Path

import yaml

from benchmarks.mutants.hunt import Verdict
from benchmarks.mutants.mutant import Mutant
from benchmarks.mutants.population import SDKS, SIZES

EXCUSES = ("equivalent", "outside")
_COLUMNS = (
    *("Mutants", "Population", "Sample", "Killed", "Only inconclusive", "Raw recall"),
    *("Equivalent", "Outside the spec", "Recall without those"),
)


def labels() -> dict[str, tuple[str, str]]:
    """By mutant, its label and the reason for it."""
    groups = yaml.safe_load(Path(__file__).with_name("labels.yaml").read_text())["labels"]
    return {id: (label, reason) for label, reasons in groups.items() for id, reason in reasons.items()}


def render(seed: int, population: list[Mutant], verdicts: dict[Mutant, Verdict]) -> str:
    known = labels()
    viable = {mutant: verdict for mutant, verdict in verdicts.items() if verdict.outcome != "broken"}
    alive = {
        mutant: known.get(mutant.id, ("unlabelled", verdict.detail))
        for mutant, verdict in viable.items()
        if verdict.outcome != "killed"
    }

    def row(title: str, holds: Callable[[Mutant], bool]) -> str:
        outcomes = Counter(verdict.outcome for mutant, verdict in viable.items() if holds(mutant))
        labelled = Counter(label for mutant, (label, _) in alive.items() if holds(mutant))
        size, killed, excused = outcomes.total(), outcomes["killed"], [labelled[one] for one in EXCUSES]
        counts = sum(map(holds, population)), size, killed, outcomes["inconclusive"]
        return _row(title, *counts, _share(killed, size), *excused, _share(killed, size - sum(excused)))

    lines = [f"Seed {seed}. The last three columns are model-labelled.", ""]
    lines += [_row(*_COLUMNS), _row(*["---"] * len(_COLUMNS))]
    for track in SIZES:
        lines.append(row(f"**{track}**", lambda one, track=track: one.track == track))
        for part in (*(sdk.language for sdk in SDKS), *_operators(population, track)):
            lines.append(
                row(part, lambda one, t=track, p=part: one.track == t and p in (one.language, one.operator))
            )
    lines += ["", f"Left out because the SDK no longer loads: {len(verdicts) - len(viable)}.", ""]
    lines += [_row("Not killed", "Fault", "Outcome", "Label", "Reason"), _row(*["---"] * 5)]
    for mutant, (label, reason) in sorted(alive.items(), key=lambda pair: (pair[1][0], pair[0].id)):
        lines.append(
            _row(mutant.id, f"`{mutant.description.replace('`', '')}`", viable[mutant].outcome, label, reason)
        )
    return "\n".join(lines)


def _operators(population: list[Mutant], track: str) -> list[str]:
    return sorted({mutant.operator for mutant in population if mutant.track == track})


def _share(part: int, whole: int) -> str:
    return f"{part}/{whole} = {part / whole:.0%}" if whole else "-"


def _row(*cells: object) -> str:
    return "| " + " | ".join(str(cell).replace("|", "\\|") for cell in cells) + " |"
