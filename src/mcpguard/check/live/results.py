"""Collecting the checks, findings and rows about a running server."""

from typing import Any

from mcpguard.masking import mask
from mcpguard.model import SEVERITIES, Check, Evidence, Finding, Outcome, RuleInfo, Severity, Transport
from mcpguard.monitor.findings import Tally
from mcpguard.spec import ledger
from mcpguard.spec.revisions import LEGACY
from mcpguard.spec.source import Spec
from mcpguard.text import shorten

SERVED = "capabilities.served"
"""What a capability means. The ledger has it as a rule only for the lists of the stateless revision."""

_OWN_RULES = {SERVED: "A server that declares a capability has the methods that belong to it."}
_MAX_NOTES = 8


class Results:
    def __init__(self, transport: Transport) -> None:
        self.transport = transport
        self.tally = Tally(transport)
        """What the monitor saw."""
        self.checks: list[Check] = []
        self.findings: dict[str, Finding] = {}
        self.errors: list[str] = []
        self.rows: list[dict[str, Any]] = []
        self.tolerated: list[dict[str, Any]] = []
        self.matrix: list[dict[str, Any]] = []

    def error(self, text: str) -> None:
        if text not in self.errors:
            self.errors.append(text)

    def row(self, revision: str | None, rule: str, sent: str, expected: str, seen: str, outcome: str) -> None:
        texts = {"sent": sent, "expected": expected, "observed": seen}
        masked = {key: shorten(mask(text), 600) for key, text in texts.items()}
        self.rows.append({"revision": revision, "rule": rule, **masked, "outcome": outcome})

    def check(
        self, rule: str, revision: str | None, outcome: Outcome, reason: str | None = None, name: str = ""
    ) -> Check:
        """A check that is neither a scenario's nor the monitor's."""
        check = Check(
            id="/".join(filter(None, (revision or "any", rule, "server", name, "live", self.transport))),
            revision=revision,
            rule=rule,
            role="server",
            transport=self.transport,
            outcome=outcome,
            reason=reason and mask(reason),
        )
        self.checks.append(check)
        return check

    def kept(self, rule: str, revision: str | None, sent: str, seen: str, name: str = "") -> None:
        self.check(rule, revision, "conforms", name=name)
        self.row(revision, rule, sent, describe(rule, revision).summary, seen, "conforms")

    def gap(
        self,
        rule: str,
        revision: str | None,
        sent: str,
        seen: str,
        name: str = "",
        *,
        title: str,
        severity: Severity,
        binding: bool = True,
    ) -> None:
        """Without ``binding`` the finding is advice, and does not say that the server violates the rule."""
        check, expected = self.check(rule, revision, "gap", name=name), describe(rule, revision).summary
        check.kind = "violates" if binding else None
        check.finding = "-".join(filter(None, ("server", check.kind, rule, name))).replace(".", "-").lower()
        evidence = Evidence(expected=expected, observed=shorten(mask(seen), 600), notes=[])
        self.add(
            Finding(
                id=check.finding,
                rule=rule,
                kind=check.kind,
                severity=severity,
                title=title,
                evidence=evidence,
            )
        )
        self.row(revision, rule, sent, expected, seen, "gap")

    def add(self, finding: Finding) -> None:
        """The first finding of an id speaks for it, with the highest severity of all."""
        first = self.findings.setdefault(finding.id, finding)
        first.severity = max(first.severity, finding.severity, key=SEVERITIES.index)
        also = f"also: {finding.title if finding.title != first.title else finding.evidence.observed}"
        notes = first.evidence.notes
        if finding.evidence.observed != first.evidence.observed and also not in notes:
            first.evidence.notes = [*notes, also][:_MAX_NOTES]

    def close(self) -> None:
        """Take in the monitor's part. What it saw of a scenario's gap joins that finding."""
        explained = {c.rule: c.finding for c in self.checks if c.finding and c.kind == "violates"}
        checks = self.tally.checks("nothing that the server sent put it to the test")
        for finding in self.tally.findings():
            gaps = [check for check in checks if check.finding == finding.id]
            if finding.rule in explained:
                for check in gaps:
                    check.finding = explained[finding.rule]
                continue
            self.findings[finding.id] = finding
            for check in gaps:
                expected, seen = finding.evidence.expected, finding.evidence.observed
                self.row(check.revision, check.rule, "valid requests", expected, seen, "gap")
        decided = {(check.rule, check.revision) for check in self.checks}
        self.checks += (c for c in checks if c.outcome != "skipped" or self._is_missed(c, decided))
        self.checks.sort(key=lambda check: check.id)

    def _is_missed(self, check: Check, decided: set[tuple[str, str | None]]) -> bool:
        """Whether an untested rule of the monitor's is one that this server could have broken."""
        foreign = ("stdio.",) if self.transport == "http" else ("http.", "headers.")
        if (check.rule, check.revision) in decided or check.rule.startswith(foreign):
            return False
        return ledger.rule(check.rule).actor in ("server", "both")

    def rules(self, spec: Spec) -> dict[str, RuleInfo]:
        """Only those with a gap are quoted, since reading the prose takes time."""
        last = {check.rule: check for check in sorted(self.checks, key=lambda check: check.outcome == "gap")}
        return {
            rule: describe(rule, check.revision, spec if check.outcome == "gap" else None)
            for rule, check in sorted(last.items())
        }


def describe(rule: str, revision: str | None, spec: Spec | None = None) -> RuleInfo:
    if rule in _OWN_RULES:
        return RuleInfo(level=None, url=None, summary=_OWN_RULES[rule])
    return ledger.describe(rule, revision or LEGACY, spec)
