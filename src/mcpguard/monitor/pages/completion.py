"""Completion."""

from mcpguard.monitor.answers import unsupported
from mcpguard.monitor.capabilities import need
from mcpguard.monitor.registry import check
from mcpguard.monitor.step import Step


@check("completion.capability", "result completion/complete", by="server", excused=True)
def capability(step: Step) -> str | None:
    if not step.body["completion"]["values"]:
        return None
    return need(step.own.capabilities, "completions", "the server completed an argument")


@check("completion.unsupported-error", "error completion/complete", by="server", severity="low")
def unsupported_error(step: Step) -> str | None:
    return unsupported(step, "completions")
