"""An audit from start to end: the tracks propose, and the adjudicator decides."""

import asyncio
from collections.abc import Coroutine, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

from mcpguard.adapters.interface import Subject
from mcpguard.adapters.registry import open_target
from mcpguard.auditing import structural
from mcpguard.auditing.adjudicator import pocs
from mcpguard.auditing.adjudicator.adjudicator import Adjudicator
from mcpguard.auditing.adjudicator.findings import conclude
from mcpguard.auditing.adjudicator.interface import Plan
from mcpguard.auditing.adjudicator.observations import Observations
from mcpguard.auditing.behavioral import library
from mcpguard.auditing.behavioral.consultation import Consultation, Settings
from mcpguard.auditing.locator import Locator
from mcpguard.errors import RunError, UsageError
from mcpguard.model import Check, Progress, Report, Track, no_progress
from mcpguard.scenario import loader
from mcpguard.scenario.format import Scenario
from mcpguard.scenario.runner import puppet_runner
from mcpguard.spec import ledger
from mcpguard.spec.revisions import FULL
from mcpguard.spec.source import Spec

TRACKS: tuple[Track, ...] = ("structural", "behavioral")


@dataclass(kw_only=True)
class Options:
    tracks: Sequence[Track] = TRACKS
    revisions: Sequence[str] = ()
    rules: Sequence[str] = ()
    """Globs. Only a check whose id or rule matches one is made."""
    library: bool = True
    scenarios: Sequence[Path] = ()
    """Folders of the user's own."""
    pocs: Path | None = None
    verify_pocs: bool = False
    offline: bool = False
    auditor: Settings = field(default_factory=Settings)
    """A model or a folder of answers, beside the library."""

    def selects(self, check: Check) -> bool:
        names = (check.rule, check.id)
        return not self.rules or any(fnmatchcase(name, glob) for name in names for glob in self.rules)


def audit(target: str | Subject, spec: Spec, options: Options, progress: Progress = no_progress) -> Report:
    if (options.scenarios or options.auditor.answers) and "behavioral" not in options.tracks:
        raise UsageError("--scenarios and --answers belong to the behavioral track")
    options.auditor.check()
    for revision in options.revisions:
        spec.schema(revision)
    scenarios = _scenarios(options)
    if options.pocs:
        pocs.prepare(options.pocs)
    progress("installing", 0, 0)
    subject = open_target(target, offline=options.offline) if isinstance(target, str) else target
    revisions = choose_revisions(subject, spec, options.revisions)
    report = Report(command="audit", target=subject.target, spec=spec.info(revisions))
    consultation = None
    if options.auditor.wanted:
        asked = revisions if "behavioral" in options.tracks else []
        consultation = Consultation(options.auditor, subject, spec, asked, options.rules)
        if options.auditor.dry_run:
            consultation.estimate(report)
            return report
    run_to_end(_probe(report, subject, spec, scenarios, options, progress, consultation))
    if options.rules and not (report.checks or report.errors or (consultation and consultation.questions)):
        raise UsageError(f"--rules {', '.join(options.rules)} matches no check; see `mcpguard spec rules`")
    report.checks.sort(key=lambda check: check.id)
    for check in sorted(report.checks, key=lambda check: (check.outcome != "gap", check.revision)):
        if check.rule not in report.rules:
            report.rules[check.rule] = ledger.describe(check.rule, check.revision or revisions[0], spec)
    if options.verify_pocs:
        report.errors += pocs.verify(report.findings, subject, progress)
    _write_pocs(report, options.pocs)
    return report


def choose_revisions(subject: Subject, spec: Spec, named: Sequence[str]) -> list[str]:
    """Those that were named, or else the fully covered ones that the SDK supports, or else its newest."""
    target = f"{subject.target.name} {subject.target.version}"
    supported = ", ".join(sorted(subject.revisions))
    if unsupported := [revision for revision in named if revision not in subject.revisions]:
        raise UsageError(f"unsupported revision {unsupported[0]}: {target} speaks {supported}")
    common = sorted(set(subject.revisions) & set(spec.revisions))
    if not common:
        raise UsageError(f"{target} speaks {supported}, and the specification at hand has none of these")
    return list(named) or [revision for revision in common if revision in FULL] or common[-1:]


def run_to_end(work: Coroutine[Any, Any, None]) -> None:
    """``asyncio.run``, also for a caller who is in an event loop already, as in a notebook."""
    try:
        asyncio.get_running_loop()
    except RuntimeError:
        pass
    else:
        with ThreadPoolExecutor(1) as pool:
            return pool.submit(asyncio.run, work).result()
    return asyncio.run(work)


def _scenarios(options: Options) -> list[Scenario]:
    scenarios = list(loader.library()) if options.library and "behavioral" in options.tracks else []
    for folder in options.scenarios:
        scenarios += loader.load_folder(folder, beside=scenarios)
    return scenarios


async def _probe(
    report: Report,
    subject: Subject,
    spec: Spec,
    scenarios: list[Scenario],
    options: Options,
    progress: Progress,
    consultation: Consultation | None,
) -> None:
    locator = Locator(subject)

    def selected(plan: Plan) -> Plan:
        candidates = [candidate for candidate in plan.candidates if options.selects(candidate.check)]
        return Plan(candidates, list(filter(options.selects, plan.skipped)))

    def plans() -> dict[str, Plan]:
        found = {}
        for revision in report.spec.revisions:
            if "structural" in options.tracks:
                found[f"schema of {revision}"] = selected(structural.plan(subject, spec, revision))
            found[f"rules of {revision}"] = selected(library.plan(scenarios, revision, locator))
        return found

    monitored = "behavioral" in options.tracks and options.library
    progress("starting", 0, 0)
    planning = asyncio.get_running_loop().run_in_executor(None, plans)
    try:
        async with puppet_runner(subject.puppet(), spec if monitored else None) as runner:
            adjudicator, observations = Adjudicator(runner, progress), Observations(locator, spec)
            if monitored:
                adjudicator.observers.append(observations.note)
            for stage, plan in (await planning).items():
                await adjudicator.decide(plan, stage)
            await adjudicator.decide(selected(await observations.plan(runner)), "monitor")
            if consultation:
                await adjudicator.decide(await consultation.plan(adjudicator.checks, progress), "proposals")
            report.findings = await conclude(adjudicator, subject)
            report.checks = adjudicator.checks
            report.errors += filter(None, [runner.failure])
            if consultation:
                consultation.report(report)
    except RunError as error:
        report.errors.append(str(error))
    finally:
        if not planning.cancel():
            planning.exception()


def _write_pocs(report: Report, folder: Path | None) -> None:
    try:
        for finding in report.findings:
            if folder and finding.poc:
                pocs.write(finding.poc, folder)
    except RunError as error:
        report.errors.append(str(error))
