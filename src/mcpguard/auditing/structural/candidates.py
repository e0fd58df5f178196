"""A probe as a check and a trial, for the adjudicator."""

from typing import Any

from mcpguard.auditing.adjudicator.interface import Candidate, Cause
from mcpguard.auditing.structural import causes
from mcpguard.auditing.structural.alignment import Aligner
from mcpguard.auditing.structural.exchanges import Exchange
from mcpguard.auditing.structural.outbound import written
from mcpguard.auditing.structural.places import Places
from mcpguard.auditing.structural.probes import Probe
from mcpguard.model import Check, Constraint, Kind, Location, Outcome, Role
from mcpguard.scenario.format import Condition, Scenario, Variable
from mcpguard.scenario.lowering import Trial
from mcpguard.scenario.result import Result


def new_check(
    revision: str,
    role: Role | None,
    kind: Kind,
    constraint: Constraint,
    label: str = "",
    reason: str | None = None,
) -> Check:
    """A check that is ``skipped`` until a trial decides it. Its id is made of the schema's names alone."""
    rule = f"schema.{constraint.keyword}"
    return Check(
        id="/".join(filter(None, (rule, role, kind, constraint.path, label, revision))),
        revision=revision,
        rule=rule,
        constraint=constraint,
        role=role,
        transport="stdio" if role else None,
        kind=kind,
        outcome="skipped",
        reason=reason,
    )


class ProbeCandidate(Candidate):
    def __init__(
        self, probe: Probe, exchange: Exchange, revision: str, aligner: Aligner, places: Places
    ) -> None:
        self.probe = probe
        self._exchange = exchange
        self._alignment = aligner.align(probe.site)
        self._places = places
        self.check = new_check(revision, probe.role, probe.kind, probe.constraint, probe.label)
        self.check.predicted = self._alignment.predict(probe)
        scenario = Scenario(
            rule=self.check.rule,
            subject=probe.role,
            kind=probe.kind,
            title=self.check.id,
            vary=_variables(probe) | exchange.variables,
            app=exchange.app,
            capabilities=exchange.capabilities,
            answers=exchange.answers,
            handshake=exchange.handshake,
            steps=exchange.steps,
            gap_if=_gap(probe, exchange),
            control_if=exchange.accepted,
            constraint=probe.constraint,
        )
        self.trial = Trial(scenario=scenario, revision=revision, transport="stdio", reuse=exchange.reuse)

    def outcome(self, result: Result) -> tuple[Outcome, str | None]:
        control = result.control
        if self._exchange.may_ignore and not (
            control.held or control.spoiled or control.skipped or control.stopped
        ):
            return (
                "skipped",
                f"the {self.probe.role} shows no reaction even to a valid {self.probe.route.name}",
            )
        return super().outcome(result)

    def cause(self, result: Result) -> Cause:
        return causes.cause(self.probe, self._exchange, self._alignment, result)

    def locations(self, result: Result) -> list[Location]:
        return self._places.of(self.probe, self._alignment)


def _variables(probe: Probe) -> dict[str, Variable]:
    fault, control = probe.fault, probe.control
    if probe.kind == "permits":
        return {
            "message": Variable(fault=written(fault), control=written(control)),
            "value": Variable(fault=fault.value, control=control.value),
        }
    return {"message": Variable(fault=fault.body, control=control.body)}


def _gap(probe: Probe, exchange: Exchange) -> Condition:
    if probe.kind != "drops":
        return exchange.accepted
    refused: dict[str, Any] = {"not": exchange.accepted}
    lost = exchange.lost(probe)
    return {"any": [refused, lost]} if lost else refused
