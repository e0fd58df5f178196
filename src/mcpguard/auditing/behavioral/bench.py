"""Running an auditor's scenarios, on a puppet that the rest of the audit does not share."""

import asyncio
import hashlib
import json
import re
from contextlib import AsyncExitStack
from typing import Any, Literal

import msgspec
from msgspec import Struct, structs

from mcpguard.adapters.interface import Subject
from mcpguard.auditing.adjudicator.reproduction import reproduction
from mcpguard.auditing.behavioral import vetting
from mcpguard.auditing.behavioral.interface import Unusable
from mcpguard.auditing.behavioral.questions import Question
from mcpguard.errors import RunError
from mcpguard.scenario import loader
from mcpguard.scenario.format import Scenario
from mcpguard.scenario.lowering import Trial
from mcpguard.scenario.result import Result
from mcpguard.scenario.runner import Runner, puppet_runner
from mcpguard.spec.source import Spec

TRIES = 4
"""How often an auditor may run its scenarios for one question."""

_MALFORMED = (TypeError, ValueError, LookupError, AttributeError, RecursionError)
_STEADY = frozenset({"received", "text", "response", "handled", "returned", "raised"})
"""The entries that do not depend on how the subject's tasks happened to be scheduled."""


class Attempt(Struct):
    """One scenario, on each of its transports."""

    scenario: Scenario
    results: list[Result]
    vacuous: str | None = None

    @property
    def gaps(self) -> list[Result]:
        return [] if self.vacuous else [result for result in self.results if result.outcome == "gap"]

    @property
    def outcome(self) -> tuple[Literal["gap", "refuted", "invalid", "inconclusive"], str]:
        if self.vacuous:
            return "invalid", self.vacuous
        if self.gaps:
            return "gap", f"the gap shows over {' and '.join(each.trial.transport for each in self.gaps)}"
        for result in self.results:
            if result.outcome != "conforms":
                return "inconclusive", f"{result.outcome} over {result.trial.transport}: {result.reason}"
        return "refuted", "the control passed, and `gap-if` did not hold with the fault"

    @property
    def fingerprint(self) -> str:
        """The same for the same scenario and behavior, whatever the ports, times, ids and versions."""
        seen = [
            sorted({_steady(entry) for entry in result.fault.entries if _STEADY & entry.keys()})
            for result in self.gaps
            if result.fault
        ]
        text = json.dumps([msgspec.to_builtins(self.scenario), seen], sort_keys=True)
        return hashlib.sha256(text.encode()).hexdigest()


def _steady(entry: dict[str, Any]) -> str:
    def plain(value: Any) -> Any:
        if isinstance(value, dict):
            return {key: plain(part) for key, part in value.items() if key != "headers"}
        if isinstance(value, list):
            return [plain(part) for part in value]
        return (
            re.sub(r"\S+", lambda word: _unless_numbered(word[0]), value) if isinstance(value, str) else value
        )

    return json.dumps(plain(entry), sort_keys=True)


def _unless_numbered(word: str) -> str:
    return "#" if any(map(str.isdigit, word)) else word


class Bench:
    """Scenarios run one at a time, so that one that hangs or crashes the SDK costs no other its result."""

    def __init__(self, subject: Subject, spec: Spec) -> None:
        self._subject = subject
        self._spec = spec
        self._stack = AsyncExitStack()
        self._runner: Runner | None = None
        self._turn = asyncio.Lock()
        self._done: dict[tuple[str, str], list[Attempt]] = {}

    async def aclose(self) -> None:
        self._runner = None
        await self._stack.aclose()

    async def run(self, text: str, question: Question) -> list[Attempt]:
        """Each scenario of ``text``. Raises ``Unusable`` for a text that is not admitted."""
        key = question.id, text
        if key not in self._done:
            self._done[key] = [await self._attempt(each, question) for each in vetting.admit(text, question)]
        return self._done[key]

    async def _attempt(self, scenario: Scenario, question: Question) -> Attempt:
        attempt = Attempt(scenario, [])
        for trial in loader.trials(scenario, question.revision):
            result = await self._play(trial)
            attempt.results.append(result)
            attempt.vacuous = vetting.vacuity(result.control, result.fault) or await self._idle(result)
            if attempt.vacuous:
                break
            if result.outcome == "gap":
                self._check_poc(result)
        return attempt

    def _check_poc(self, result: Result) -> None:
        """Found out here, it costs one scenario and not the report."""
        try:
            self._subject.poc(reproduction(result, id="trial", title="", expected="", url=None))
        except (RunError, *_MALFORMED) as error:
            raise Unusable(f"no PoC can be written for the scenario: {error}") from error

    async def _idle(self, result: Result) -> str | None:
        """Whether the control would pass without its steps, on the handshake alone."""
        scenario = result.trial.scenario
        acts = any(step.action not in ("await_", "settle") for step in scenario.steps)
        if not (acts and result.control.held):
            return None
        condition = scenario.control_if or scenario.gap_if
        bare = structs.replace(scenario, steps=[], control_if=condition, gap_if=condition, skip_if=None)
        if (await self._play(structs.replace(result.trial, scenario=bare))).control.held:
            return "the control cannot fail: `control-if` holds without any of the steps"
        return None

    async def _play(self, trial: Trial) -> Result:
        async with self._turn:
            if self._runner is None:
                opening = puppet_runner(self._subject.puppet(), self._spec, puppets=1)
                self._runner = await self._stack.enter_async_context(opening)
            try:
                result = await self._runner.run(trial)
            except _MALFORMED as error:
                # What a step captured becomes part of a pattern, and no earlier check has seen it.
                await self.aclose()
                raise Unusable(f"the scenario could not be played: {error}") from error
            if self._runner.failure or any(run and run.unanswered for run in (result.control, result.fault)):
                await self.aclose()
            return result
