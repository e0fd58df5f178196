"""A survey from start to end."""

import json
from pathlib import Path

from mcpguard.check.survey import pools
from mcpguard.check.survey.job import Job, Settings
from mcpguard.check.survey.state import State
from mcpguard.check.survey.table import combine
from mcpguard.check.survey.targets import read_targets
from mcpguard.errors import RunError
from mcpguard.model import Progress, Report, Target, no_progress

JOB_SECONDS = 1800.0


def survey(
    listing: Path,
    settings: Settings,
    *,
    jobs: int = 2,
    scheduler: str | None = None,
    fresh: bool = False,
    limit: float = JOB_SECONDS,
    progress: Progress = no_progress,
) -> Report:
    """Targets that an incomplete survey of the same list has finished are not run again."""
    entries = read_targets(listing)
    state = State(listing, fresh=fresh)
    every = {str(e.name): Job(entry=e, settings=settings, survey=state.id, limit=limit) for e in entries}
    reports = {name: report for name, job in every.items() if (report := state.load(job))}
    resumed, pending = set(reports), [job for name, job in every.items() if name not in reports]
    progress("targets", len(reports), len(every))
    cause = ""
    try:
        for index, document in (
            pools.on_dask(pending, scheduler) if scheduler else pools.locally(pending, jobs)
        ):
            report = reports[str(pending[index].entry.name)] = Report.from_dict(json.loads(document))
            if not report.errors:
                state.save(pending[index], document)
            progress("targets", len(reports), len(every))
    except RunError as error:
        if not reports:
            raise
        cause = str(error)
    ordered = {
        name: reports.get(name) or Report(command="survey", target=Target(name=name), errors=[cause])
        for name in every
    }
    combined = combine(listing.name, ordered, resumed)
    if not combined.errors:
        state.clear()
    return combined
