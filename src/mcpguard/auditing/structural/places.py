"""Where in an SDK's source the cause of a structural gap lies."""

import re
from collections.abc import Iterator
from functools import cached_property

from mcpguard.adapters.interface import Function, SourceIndex, Subject
from mcpguard.auditing.structural.alignment import Alignment
from mcpguard.auditing.structural.probes import Probe
from mcpguard.model import Location

_WRITES = re.compile(r"send|write", re.IGNORECASE)
_VERSION = re.compile(r"""["']2\.0["']""")
_RESULT = re.compile(r"\bresult\s*[:=,]")
_NEAR = 2
"""Lines before and after, within which an envelope's members are looked for."""


class Places:
    def __init__(self, subject: Subject) -> None:
        self._subject = subject

    @cached_property
    def _index(self) -> SourceIndex:
        return self._subject.index()

    def of(self, probe: Probe, alignment: Alignment) -> list[Location]:
        """The line that sends the message, or the place's declaration, or else a use of the method."""
        sender = self._sender(probe) if probe.kind == "permits" else None
        found = sender or alignment.location or self._user(probe)
        return [found] if found else []

    def _sender(self, probe: Probe) -> Location | None:
        """The line that puts such a message into its envelope."""
        route = probe.route
        ranked = []
        for function in self._functions(probe):
            if "2.0" not in function.strings or not any(map(_WRITES.search, function.calls)):
                continue
            lines = self._lines(function)
            for index, line in enumerate(lines):
                around = "".join(
                    location.text for location in lines[max(0, index - _NEAR) : index + _NEAR + 1]
                )
                fits = _RESULT.search(around) if route.is_response else route.carriage in around.lower()
                if fits and _VERSION.search(line.text):
                    named = route.carriage in function.name.lower()
                    ranked.append(((function.role is not None, not named, len(lines)), line))
        return min(ranked, key=lambda pair: pair[0])[1] if ranked else None

    def _user(self, probe: Probe) -> Location | None:
        method = probe.route.method
        users = [function for function in self._functions(probe) if method in function.strings]
        users.sort(key=lambda function: (function.role is None, function.end - function.start))
        return next(
            (line for function in users for line in self._lines(function) if method in line.text), None
        )

    def _functions(self, probe: Probe) -> Iterator[Function]:
        return (function for function in self._index.functions if function.role in (None, probe.role))

    def _lines(self, function: Function) -> list[Location]:
        lines = self._index.files[function.path].split("\n")[function.start - 1 : function.end]
        return [Location(function.path, number, text) for number, text in enumerate(lines, function.start)]
