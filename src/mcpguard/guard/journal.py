"""What the guard tells the operator: the log, and notices on standard error."""

import os
import time
from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, Literal

from msgspec import UNSET, to_builtins
from msgspec.structs import replace

from mcpguard.errors import UsageError
from mcpguard.monitor.violation import Violation
from mcpguard.wire.framing import encode
from mcpguard.wire.transcript import Event

LOG_VERSION = 1

Outcome = Literal["passed", "waived", "observed", "trimmed", "refused", "own"]

_MAX_TOPICS = 10_000
_IN_FULL = 5
"""How often one topic is told before only every tenfold is."""


class Journal:
    def __init__(self, path: Path | None, say: Callable[[str], None]) -> None:
        self.say = say
        self._path = path
        self._told: Counter[Any] = Counter()
        self._log: int | None = None
        if path is not None:
            try:
                self._log = os.open(path, os.O_WRONLY | os.O_APPEND | os.O_CREAT, 0o600)
            except OSError as error:
                raise UsageError(f"cannot write the log {path}: {error.strerror}") from error

    @property
    def logging(self) -> bool:
        return self._log is not None

    def record(
        self, event: Event, connection: str, outcome: Outcome = "passed", violations: Sequence[Violation] = ()
    ) -> None:
        """Append one line. A single write keeps the lines of guards that share a file whole."""
        if self._log is None:
            return
        line = {"log_version": LOG_VERSION, "time": round(time.time(), 3), "connection": connection}
        try:
            data = encode(line | _masked(event, outcome, violations)) + b"\n"
            while data:
                data = data[os.write(self._log, data) :]
        except OSError as error:
            self.say(f"cannot write the log {self._path}: {error.strerror}; going on without it")
            self.close()

    def tell(self, topic: Any, notice: str) -> None:
        """Say something, but so that a peer who repeats itself cannot flood standard error."""
        if len(self._told) >= _MAX_TOPICS and topic not in self._told:
            topic = None
        count = self._told[topic] = self._told[topic] + 1
        if count <= _IN_FULL:
            self.say(notice)
        elif str(count).rstrip("0") == "1":
            self.say(f"{notice} ({count:,} like this so far)")

    def is_news(self, topic: Any) -> bool:
        """True once for each topic."""
        if topic in self._told or len(self._told) >= _MAX_TOPICS:
            return False
        self._told[topic] = 1
        return True

    def close(self) -> None:
        if self._log is not None:
            os.close(self._log)
            self._log = None


def _masked(event: Event, outcome: Outcome, violations: Sequence[Violation]) -> dict[str, Any]:
    from mcpguard.masking import mask, mask_headers, mask_url, mask_value

    line: dict[str, Any] = {"from": event.sender}
    if event.message is not UNSET:
        line["message"] = mask_value(event.message)
    elif event.text is not None:
        line["text"] = mask(event.text)
    if http := event.http:
        headers = http.headers and mask_headers(http.headers)
        line["http"] = to_builtins(replace(http, headers=headers, path=http.path and mask_url(http.path)))
    if event.closed:
        line["closed"] = True
    if outcome != "passed" or violations:
        broken = [{"rule": each.rule, "detail": mask(each.detail)} for each in violations]
        line["guard"] = {"verdict": outcome, "rules": broken}
    return line
