"""What a track hands to the adjudicator."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import Any

from msgspec import Struct

from mcpguard.model import Check, Location, Outcome, Role, Severity, Track, Transport
from mcpguard.scenario.lowering import Trial
from mcpguard.scenario.result import Result

Locate = Callable[[str, Role, Transport, Sequence[str]], list[Location]]
"""Finds a rule's place in the SDK's source, with the help of some words."""


class Cause(Struct, kw_only=True):
    """Why a check showed a gap. Checks whose causes have one ``id`` are one finding."""

    id: str
    track: Track
    rule: str
    severity: Severity
    """The finding takes the highest of its checks'."""
    title: str
    expected: str
    observed: str
    control: str | None = None
    notes: list[str] = []
    member: str | None = None
    """What this check adds to the finding, such as a field's name. The others' are listed as "also"."""
    rank: tuple[Any, ...] = ()
    """Among the most severe checks, the lowest rank speaks for the finding and gets the PoC."""
    proposed_by: str | None = None
    probed: bool = True
    """False when the monitor saw it in passing."""


class Candidate(ABC):
    """A suspected gap, and the trial that decides it."""

    check: Check
    """The adjudicator fills in ``outcome``, ``reason`` and ``finding``."""
    trial: Trial
    monitored = True
    """Whether the application behaves in the control, so that what the monitor finds is the SDK's doing."""

    def outcome(self, result: Result) -> tuple[Outcome, str | None]:
        """The check's outcome and its reason. A track that can read more from the runs says so here."""
        return result.outcome, result.reason

    @abstractmethod
    def cause(self, result: Result) -> Cause:
        """The cause of the gap that ``result`` shows."""

    @abstractmethod
    def locations(self, result: Result) -> list[Location]:
        """Where the cause lies in the SDK's source. Asked only of the check that speaks for a finding."""


class Plan(Struct):
    """A track's work for one revision."""

    candidates: list[Candidate]
    skipped: list[Check] = []
    """What no trial can decide, each with its reason."""
