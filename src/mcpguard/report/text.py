"""The ``text`` format: findings as a compiler would show them, then a summary."""

import textwrap
from collections.abc import Iterator, Sequence

from rich.cells import cell_len, set_cell_size

from mcpguard.model import Check, Finding, Location, Report
from mcpguard.report import words
from mcpguard.report.exchange import exchange_lines
from mcpguard.report.verdict import is_excused, why_incomplete
from mcpguard.text import printable, shorten

_STYLES = {
    "critical": "1;35",
    "high": "1;31",
    "medium": "1;33",
    "low": "1;36",
    "info": "1;34",
    "bold": "1",
    "dim": "2",
}
_MAX_REASONS = 10
_SOURCE_WIDTH = 140
_CELL_WIDTH = 60
_LINE_LIMIT = 1000


def render(report: Report, *, color: bool = False) -> str:
    return "\n".join(_Page(report, color).lines()) + "\n"


def finding_text(report: Report, finding: Finding, gaps: Sequence[Check]) -> str:
    """One finding as the terminal shows it, for formats that embed plain text."""
    return "\n".join(_Page(report, color=False).finding(finding, gaps))


class _Page:
    def __init__(self, report: Report, color: bool) -> None:
        self._report = report
        self._color = color

    def _show(self, text: str, style: str | None = None) -> str:
        """All of the report's text passes through here, and so stays on its line and out of the terminal."""
        text = shorten(printable(text), _LINE_LIMIT)
        return f"\x1b[{_STYLES[style]}m{text}\x1b[0m" if self._color and style else text

    def lines(self) -> Iterator[str]:
        report = self._report
        yield self._show(f"mcpguard {report.command}: {words.headline(report)}", "bold")
        if facts := words.provenance(report):
            yield self._show("; ".join(f"{name.lower()} {value}" for name, value in facts), "dim")
        gaps = words.gaps_by_finding(report)
        findings = words.ranked(report.findings)
        for finding in findings:
            if not is_excused(finding):
                yield ""
                yield from self.finding(finding, gaps[finding.id])
        sections = words.sections(report)
        sections.pop("live_conformance", None)  # A row for each probe would bury the findings.
        for table in (*_excused(report, findings), *words.changes(report), *sections.values()):
            if table.rows:
                yield ""
                yield from self._table(table)
        yield ""
        yield from self._summary()

    def finding(self, finding: Finding, gaps: Sequence[Check]) -> Iterator[str]:
        marks = words.marks(finding)
        heading = (
            self._show(finding.severity, finding.severity),
            finding.kind,
            self._show(finding.title, "bold"),
            marks and self._show(f"[{', '.join(marks)}]"),
        )
        yield "  ".join(part for part in heading if part)
        facts = words.details(self._report, finding, gaps)
        shown, others = words.shown_locations(finding)
        for index, location in enumerate(shown):
            captioned = index == 0 and location.text.strip() and finding.evidence.expected
            yield from self._source(location, facts.pop(0)[1] if captioned else "", finding.severity)
        if others:
            facts.append(("Also at", others))
        for label, text in facts:
            yield self._fact(label.lower(), text)
        yield from self._rule(finding)
        if finding.poc:
            yield self._fact("reproduce", words.reproduction(finding.poc))
        yield self._fact("id", finding.id)

    def _fact(self, label: str, text: str) -> str:
        return f"  {self._show(f'= {label}:', 'dim')} {self._show(text)}"

    def _rule(self, finding: Finding) -> Iterator[str]:
        rule = words.rule_of(self._report, finding)
        parts = (finding.rule, rule.level and f"({rule.level})", rule.url)
        yield self._fact("rule", " ".join(filter(None, parts)))
        if finding.proposed_by:
            yield self._fact("it says", rule.quote or rule.summary)
            yield self._fact("exchange", words.UNREVIEWED)
            yield from (f"      {self._show(line)}" for line in exchange_lines(finding.evidence.transcript))

    def _source(self, location: Location, caption: str, severity: str) -> Iterator[str]:
        yield f"  {self._show('┌─', 'dim')} {self._show(words.place(location))}"
        if location.text.strip():
            before, marked, after = (printable(part) for part in words.excerpt(location, _SOURCE_WIDTH))
            bar = self._show("│", "dim")
            yield f"  {bar} {before}{marked}{after}"
            if caption or location.column:
                caret = self._show(f"{'^' * max(1, cell_len(marked))} {caption}".rstrip(), severity)
                yield f"  {bar} {' ' * cell_len(before)}{caret}"

    def _table(self, table: words.Table) -> Iterator[str]:
        """Long cells wrap, since a reader needs whole ids and reasons."""
        yield self._show(table.title, "bold")
        rows = [[self._show(cell) for cell in row] for row in (table.header, *table.rows)]
        wrapped = [[_wrap(cell) for cell in row] for row in rows]
        widths = [
            max(cell_len(line) for cell in column for line in cell) for column in zip(*wrapped, strict=True)
        ]
        for number, row in enumerate(wrapped):
            for index in range(max(map(len, row), default=0)):
                cells = (
                    set_cell_size(cell[index] if index < len(cell) else "", width)
                    for cell, width in zip(row, widths, strict=True)
                )
                line = "  ".join(cells).rstrip()
                yield "  " + (self._show(line, "dim") if number == 0 else line)

    def _summary(self) -> Iterator[str]:
        report = self._report
        yield self._show(words.checks_summary(report))
        rows = words.undecided(report).rows
        for outcome in ("inconclusive", "skipped"):
            reasons = [row for row in rows if row[1] == outcome]
            for count, _, reason, _ in reasons[:_MAX_REASONS]:
                yield self._show(f"{count:>7} {outcome}: {shorten(reason)}", "dim")
            if rest := len(reasons[_MAX_REASONS:]):
                yield self._show(
                    f"{'':7} {outcome} for {words.counted(rest, 'more reason')}: see --format json", "dim"
                )
        if changes := words.changes_summary(report):
            yield self._show(changes)
        for waiver in report.unused_waivers:
            yield self._show(f"Unused waiver: {waiver}")
        if any(finding.poc for finding in report.findings):
            yield self._show("The scripts that reproduce findings are written by audit --pocs DIR.", "dim")
        yield self._show(words.findings_summary(report), "bold")
        for reason in why_incomplete(report):
            yield f"{self._show('Incomplete:', 'high')} {self._show(reason)}"


def _wrap(cell: str) -> list[str]:
    if len(cell) <= _CELL_WIDTH:
        return [cell]
    return textwrap.wrap(cell, _CELL_WIDTH, break_long_words=False, break_on_hyphens=False) or [""]


def _excused(report: Report, findings: Sequence[Finding]) -> list[words.Table]:
    """Findings that do not fail get a row each. A diff lists the known ones as kept."""
    waived = [(f.severity, f.id, f.title, f.waived) for f in findings if f.waived is not None]
    known = [(f.severity, f.id, f.title) for f in findings if f.waived is None and f.baseline == "known"]
    return [
        words.Table("Waived", ("Severity", "Finding", "Title", "Reason"), waived),
        words.Table(
            "Known from the baseline", ("Severity", "Finding", "Title"), known * (report.command != "diff")
        ),
    ]
