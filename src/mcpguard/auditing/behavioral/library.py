"""The auditor that needs no model: reviewed scenarios, and the user's own."""

from collections.abc import Iterable

from mcpguard.auditing.adjudicator.interface import Candidate, Cause, Locate, Plan
from mcpguard.model import Location
from mcpguard.scenario import findings
from mcpguard.scenario.format import Scenario
from mcpguard.scenario.loader import trials
from mcpguard.scenario.lowering import Trial
from mcpguard.scenario.narration import narrate
from mcpguard.scenario.result import Result
from mcpguard.spec import ledger


class ScenarioCandidate(Candidate):
    def __init__(self, trial: Trial, locate: Locate, position: int = 0) -> None:
        """Of a finding's scenarios, the one with the lowest ``position`` speaks for it."""
        self.trial = trial
        self.check = findings.check_of(trial)
        self._locate = locate
        self._position = position

    def cause(self, result: Result) -> Cause:
        trial, scenario = self.trial, self.trial.scenario
        assert result.fault is not None
        rule = ledger.describe(scenario.rule, trial.revision, None)
        return Cause(
            id=findings.finding_id(scenario.counts_as or scenario.rule, scenario.subject, scenario.kind),
            track="behavioral",
            rule=scenario.rule,
            severity=findings.severity_of(scenario, rule),
            title=scenario.title,
            expected=rule.summary,
            observed=narrate(scenario, result.fault),
            control=narrate(scenario, result.control),
            member=scenario.title,
            rank=(scenario.counts_as is not None, self._position, trial.transport != "stdio", trial.revision),
        )

    def locations(self, result: Result) -> list[Location]:
        scenario = self.trial.scenario
        return self._locate(scenario.rule, scenario.subject, self.trial.transport, scenario.hints)


def plan(scenarios: Iterable[Scenario], revision: str, locate: Locate) -> Plan:
    return Plan(
        [
            ScenarioCandidate(trial, locate, position)
            for position, scenario in enumerate(scenarios)
            for trial in trials(scenario, revision)
        ]
    )
