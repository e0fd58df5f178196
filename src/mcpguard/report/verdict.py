"""Whether a report passes."""

from collections import Counter
from typing import Literal

from mcpguard.model import SEVERITIES, Finding, Report

Threshold = Literal["info", "low", "medium", "high", "critical", "never"]
MAX_INCONCLUSIVE_PERCENT = 5


def is_excused(finding: Finding) -> bool:
    """Whether a waiver or the baseline covers the finding."""
    return finding.waived is not None or finding.baseline == "known"


def failing(report: Report, threshold: Threshold) -> list[Finding]:
    if threshold == "never":
        return []
    severities = SEVERITIES[SEVERITIES.index(threshold) :]
    return [
        finding for finding in report.findings if finding.severity in severities and not is_excused(finding)
    ]


def why_incomplete(report: Report) -> list[str]:
    """The reasons not to trust the absence of a finding. Empty for a run that completed."""
    reasons = Counter(check.reason for check in report.checks if check.outcome == "inconclusive")
    if reasons.total() * 100 <= len(report.checks) * MAX_INCONCLUSIVE_PERCENT:
        return list(report.errors)
    commonest = reasons.most_common(1)[0][0]
    return [
        *report.errors,
        f"{reasons.total():,} of {len(report.checks):,} checks were inconclusive, which is over "
        f"{MAX_INCONCLUSIVE_PERCENT}%" + (f"; most often: {commonest}" if commonest else ""),
    ]
