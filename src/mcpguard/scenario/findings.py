"""The names and the severity of what a scenario shows, which are the same in every command."""

from mcpguard.model import SEVERITIES, Check, Kind, Role, RuleInfo, Severity
from mcpguard.scenario.format import Scenario
from mcpguard.scenario.lowering import Trial

_BY_KIND: dict[Kind, Severity] = {
    "violates": "high",
    "drops": "high",
    "permits": "medium",
    "tolerates": "medium",
}


def check_of(trial: Trial) -> Check:
    """The trial's check, not yet decided."""
    scenario = trial.scenario
    return Check(
        id=f"{trial.revision}/{scenario.id}/{trial.transport}",
        revision=trial.revision,
        rule=scenario.rule,
        constraint=scenario.constraint,
        role=scenario.subject,
        transport=trial.transport,
        kind=scenario.kind,
        outcome="inconclusive",
    )


def finding_id(rule: str, role: Role, kind: Kind) -> str:
    return f"{role}-{kind}-{rule.replace('.', '-')}"


def severity_of(scenario: Scenario, rule: RuleInfo) -> Severity:
    severity = scenario.severity or _BY_KIND[scenario.kind]
    if rule.level in ("SHOULD", "SHOULD NOT"):
        return min(severity, "low", key=SEVERITIES.index)
    return severity
