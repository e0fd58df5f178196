"""Where in an SDK's source the cause of a structural gap lies."""

import re
from functools import cached_property

from mcpguard.adapters.interface import Function, SourceIndex, Subject
from mcpguard.auditing.structural.alignment import Alignment
from mcpguard.auditing.structural.probes import Probe
from mcpguard.model import Location

_WRITES = re.compile(r"send|write", re.IGNORECASE)


class Places:
    def __init__(self, subject: Subject) -> None:
        self._subject = subject

    @cached_property
    def _index(self) -> SourceIndex:
        return self._subject.index()

    def of(self, probe: Probe, alignment: Alignment) -> list[Location]:
        """The declaration that lets a value in, or else the code that handles or sends the message."""
        if probe.kind != "permits" and alignment.location:
            return [alignment.location]
        found = [self._sender(probe) if probe.kind == "permits" else None, self._user(probe)]
        return [location for location in dict.fromkeys(found) if location]

    def _sender(self, probe: Probe) -> Location | None:
        """The function that puts such a message into its envelope."""
        route = probe.route
        word = "result" if route.is_response else route.carriage
        fitting = [
            function
            for function in self._index.functions
            if function.role in (None, probe.role)
            and "2.0" in function.strings
            and word in map(str.lower, (*function.identifiers, *re.split(r"[._]", function.name)))
            and any(map(_WRITES.search, function.calls))
        ]
        return self._first(fitting, word, "2.0")

    def _user(self, probe: Probe) -> Location | None:
        """The function on the subject's side that names the message."""
        names = {probe.route.method, probe.route.form.owner, f"{probe.route.form.owner}Schema"}
        fitting = [
            function
            for function in self._index.functions
            if function.role in (None, probe.role)
            and not names.isdisjoint((*function.strings, *function.identifiers))
        ]
        return self._first(fitting, "", *names)

    def _first(self, functions: list[Function], word: str, *marks: str) -> Location | None:
        if not functions:
            return None
        function = min(
            functions, key=lambda one: (word not in one.name.lower(), one.end - one.start, one.path)
        )
        lines = self._index.files[function.path].split("\n")
        numbers = range(function.start, function.end + 1)
        line = next((n for n in numbers if any(mark in lines[n - 1] for mark in marks)), function.start)
        return Location(function.path, line, lines[line - 1])
