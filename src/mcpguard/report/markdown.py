"""The ``markdown`` format. A finding repeats its context, so that it can stand alone in a bug report."""

import re
from collections.abc import Iterator, Sequence

from mcpguard.model import Check, Finding, Report, RuleInfo
from mcpguard.report import words
from mcpguard.report.exchange import exchange_lines
from mcpguard.report.verdict import why_incomplete
from mcpguard.text import printable

CHECK_SECTIONS = {
    "claims": "`--project`",
    "static_conformance": "`--project`",
    "live_conformance": "a server",
    "capabilities": "a server",
    "seps": "`--project`",
    "coherence": "`--project`",
    "forward_compatibility": "`--project`",
    "propagation": None,
}
"""In their order, each with what it takes to have it."""

_LANGUAGES = {"py": "python", "js": "js", "mjs": "js", "cjs": "js", "ts": "ts", "json": "json"}

# Code, and the words that GitHub would turn into a link, a mention or a reference despite any backslash.
_LITERAL = re.compile(r"`([^`]+)`|(?<![^\s`])([^\s`]*?(?:://|www\.|@\w|#\d)[^\s`]*)", re.IGNORECASE)
_MARKUP = re.compile(r"[\\`*\[\]<>&~#$]|(?<![^\W_])_|_(?![^\W_])")


def inline(text: str) -> str:
    """``text`` for the middle of a line, where it can be nothing but text and code."""
    text = printable(text.replace("\n", " "))
    pieces: list[str] = []
    done = 0
    for match in _LITERAL.finditer(text):
        gap = _MARKUP.sub(r"\\\g<0>", text[done : match.start()])
        pieces += [gap or " " * bool(pieces), f"`{match[1] or match[2]}`"]
        done = match.end()
    return "".join(pieces) + _MARKUP.sub(r"\\\g<0>", text[done:])


def fenced(text: str, path: str = "") -> str:
    """A code block that nothing in ``text`` can close, colored as the file ``path`` would be."""
    fence = "`" * (max(map(len, re.findall(r"`{3,}", text)), default=2) + 1)
    language = _LANGUAGES.get(path.rpartition(".")[2], "text")
    body = printable(text.rstrip("\n"), keep="\n\t")
    return f"{fence}{language}\n{body}\n{fence}"


def rule_blocks(rule_id: str, rule: RuleInfo) -> Iterator[str]:
    name = f"[{inline(rule_id)}]({rule.url})" if rule.url else inline(rule_id)
    level = f" ({rule.level})" if rule.level else ""
    yield f"**Rule** {name}{level}{': ' + inline(rule.summary) if rule.summary else ''}"
    if rule.quote:
        yield f"> “{inline(rule.quote)}”"


def render(report: Report) -> str:
    return "\n\n".join(_blocks(report)) + "\n"


def _blocks(report: Report) -> Iterator[str]:
    yield f"# MCPGuard {inline(report.command)}: {inline(words.headline(report))}"
    facts = [
        *words.provenance(report),
        ("Result", words.findings_summary(report)),
        ("Coverage", words.checks_summary(report)),
        *([("Comparison", summary)] if (summary := words.changes_summary(report)) else []),
        *(("Unused waiver", waiver) for waiver in report.unused_waivers),
        *(("Incomplete", reason) for reason in why_incomplete(report)),
    ]
    yield _bullets(facts)
    sections = words.sections(report)
    for table in words.changes(report):
        yield from _table(table)
    for key, needs in CHECK_SECTIONS.items():
        if key in sections:
            yield from _table(sections.pop(key))
        elif needs and report.command == "check":
            yield from (f"## {words.section_title(key)}", f"Not checked: it needs {needs}.")
    for table in sections.values():
        yield from _table(table)
    yield "## Findings"
    gaps = words.gaps_by_finding(report)
    for finding in words.ranked(report.findings):
        yield from _finding(report, finding, gaps[finding.id])
    if not report.findings:
        yield "None."
    yield from _table(words.undecided(report))


def _bullets(facts: Sequence[tuple[str, str]]) -> str:
    return "\n".join(f"- **{label}:** {inline(text)}" for label, text in facts)


def _table(table: words.Table) -> Iterator[str]:
    def line(row: Sequence[str]) -> str:
        return "| " + " | ".join(inline(cell).replace("|", r"\|") for cell in row) + " |"

    yield f"## {inline(table.title)}"
    if table.rows and table.header:
        yield "\n".join((line(table.header), "|" + " --- |" * len(table.header), *map(line, table.rows)))
    else:
        yield "None."


def _finding(report: Report, finding: Finding, gaps: Sequence[Check]) -> Iterator[str]:
    yield f"### {finding.severity.capitalize()}: {inline(finding.title)}"
    context = [
        words.target_name(report.target),
        report.target.commit and f"at {report.target.commit}",
        *(f"with {name} {version}" for name, version in report.target.dependencies.items()),
    ]
    facts = [
        ("Target", " ".join(filter(None, context))),
        *([("Kind", f"{finding.kind}. {words.KINDS[finding.kind]}")] if finding.kind else []),
        *words.details(report, finding, gaps),
        ("MCPGuard finding", ", ".join((finding.id, *words.marks(finding)))),
    ]
    yield _bullets(facts)
    shown, others = words.shown_locations(finding)
    for location in shown:
        yield f"**Source** {inline(words.place(location))}"
        if location.text.strip():
            yield fenced("".join(words.excerpt(location)), location.path)
    if others:
        yield f"**Also at** {inline(others)}"
    yield from rule_blocks(finding.rule, words.rule_of(report, finding))
    if finding.evidence.transcript:
        yield "**Exchange**" + (f" ({words.UNREVIEWED})" if finding.proposed_by else "")
        yield fenced("\n".join(map(printable, exchange_lines(finding.evidence.transcript))))
    if finding.poc:
        yield f"**Reproduce** {inline(words.reproduction(finding.poc))}. {words.POC_CONTRACT}"
        yield fenced(finding.poc.source, finding.poc.file)
