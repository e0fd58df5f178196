"""A run in words, for evidence."""

import json
from typing import Any

import msgspec

from mcpguard.masking import mask_value
from mcpguard.scenario.conversation import resolve
from mcpguard.scenario.format import Scenario, Variant
from mcpguard.scenario.patterns import ABSENT, ANY, Entry, holds, matches
from mcpguard.scenario.result import Run
from mcpguard.text import shorten

_WORDS = {
    "received": ("the {role} sent {what}", "the {role} sent nothing like {what}"),
    "sent": ("the peer sent {what}", "the peer sent nothing like {what}"),
    "text": ("the {role} wrote {what}", "the {role} wrote no text like {what}"),
    "request": ("the client made the request {what}", "the client made no request like {what}"),
    "response": ("the server responded {what}", "no response was like {what}"),
    "event": ("the server sent the event {what}", "no event was like {what}"),
    "ended": ("the {role} ended the response {what}", "the {role} did not end the response {what}"),
    "closed": ("the {role} closed the connection", "the {role} did not close the connection"),
    "handled": ("the application was handed {what}", "the application was handed nothing like {what}"),
    "finished": ("a handler ended with {what}", "no handler ended with {what}"),
    "returned": ("the application's call returned {what}", "no call returned {what}"),
    "raised": ("the application's call raised {what}", "no call raised {what}"),
    "error": ("the SDK reported {what}", "the SDK reported no error like {what}"),
}


def narrate(scenario: Scenario, run: Run) -> str:
    """What made the run's condition hold, after the values that set the run apart."""
    seen = dict.fromkeys(_facts(resolve(run.script.condition, run.captures), run))
    setting = _setting(scenario, run.script.variant)
    return (f"with {setting}: " if setting else "") + "; ".join(seen)


def transcript(run: Run) -> list[dict[str, Any]]:
    """The transcript as it stands in a report."""
    return [mask_value(msgspec.to_builtins(record)) for record in run.transcript]


def _setting(scenario: Scenario, variant: Variant) -> str:
    values = {name: getattr(variable, variant) for name, variable in scenario.vary.items()}
    return ", ".join(f"no {name}" if v == ABSENT else f"{name} {_text(v, 100)}" for name, v in values.items())


def _facts(condition: dict[str, Any], run: Run) -> list[str]:
    """The facts that decide a condition, whichever way."""
    decided = holds(condition, run.entries)
    match condition:
        case {"not": inner}:
            return _facts(inner, run)
        case {"all": parts} | {"any": parts}:
            deciding = [part for part in parts if holds(part, run.entries) == decided]
            one_is_enough = decided == ("any" in condition)
            return [fact for part in deciding[: 1 if one_is_enough else None] for fact in _facts(part, run)]
        case {"order": patterns}:
            rest = iter(run.entries)
            found = [_fact(one, next((e for e in rest if matches(one, e)), None), run) for one in patterns]
            return [", then ".join(found)]
    return [_fact(condition, next((one for one in run.entries if matches(condition, one)), None), run)]


def _fact(pattern: Entry, entry: Entry | None, run: Run) -> str:
    kind = next(iter(pattern))
    what = _text(
        _sketch(pattern[kind]) if entry is None else _relevant(kind, pattern[kind], entry[kind]), 240
    )
    return _WORDS[kind][entry is None].format(role=run.script.role, what=what)


def _relevant(kind: str, pattern: Any, value: Any) -> Any:
    """An entry without the parts that every entry of its kind has."""
    if not isinstance(value, dict):
        return value
    asked = pattern if isinstance(pattern, dict) else {}
    kept = {
        key: part for key, part in value.items() if key in asked or key not in ("jsonrpc", "headers", "to")
    }
    if kind in ("request", "response") and isinstance(asked.get("headers"), dict):
        kept["headers"] = {name: value["headers"].get(name) for name in asked["headers"] if name[:1] != "$"}
    params = kept.get("params")
    if isinstance(params, dict) and "_meta" not in repr(pattern):
        kept["params"] = {key: part for key, part in params.items() if key != "_meta"}
    return kept


def _sketch(pattern: Any) -> Any:
    if isinstance(pattern, dict):
        return {key: _sketch(part) for key, part in pattern.items() if part != ABSENT}
    return "…" if pattern == ANY else pattern


def _text(value: Any, limit: int) -> str:
    text = json.dumps(mask_value(value), ensure_ascii=False)
    return shorten(text.encode(errors="backslashreplace").decode(), limit)
