"""Where in an SDK's source a rule is enforced, or should be. The index is read on first use."""

from collections.abc import Sequence
from functools import cached_property

from mcpguard.adapters.interface import Subject
from mcpguard.auditing.behavioral.slices import Retriever
from mcpguard.model import Location, Role, Rule, Transport
from mcpguard.spec import ledger
from mcpguard.spec.revisions import LEGACY


class Locator:
    def __init__(self, subject: Subject) -> None:
        self._subject = subject

    @cached_property
    def retriever(self) -> Retriever:
        return Retriever(self._subject.index())

    def __call__(self, rule: str, role: Role, transport: Transport, hints: Sequence[str]) -> list[Location]:
        if rule.startswith("schema."):
            summary = ledger.describe(rule, LEGACY, None).summary
            found = Rule(id=rule, level="MUST", actor="both", summary=summary, places={})
        else:
            found = ledger.rule(rule)
        return self.retriever.locate(found, role, transport, hints)
