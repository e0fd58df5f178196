"""The messages that the guard makes itself, and the ids that they go by."""

from collections.abc import Sequence
from typing import Any

from mcpguard.monitor.violation import INTERNAL_ERROR, Violation
from mcpguard.text import printable, shorten
from mcpguard.wire.meta import CLIENT_CAPABILITIES, CLIENT_INFO, PROTOCOL_VERSION, declared_revision

Message = dict[str, Any]

ARGUMENTS = "tools.input-validated"


def is_id(value: Any) -> bool:
    return type(value) is int or type(value) is str or (type(value) is float and value.is_integer())


def params_like(request: Message) -> Message:
    """The parameters for a request of the guard's own, made in the name of this one's client."""
    if declared_revision(request) is None:
        return {}
    meta = request["params"]["_meta"]
    return {
        "_meta": {
            key: meta[key] for key in (PROTOCOL_VERSION, CLIENT_CAPABILITIES, CLIENT_INFO) if key in meta
        }
    }


def requests_in(message: Any) -> list[Any]:
    """The ids that a message or batch wants answers to."""
    members = message if type(message) is list else (message,)
    return [
        each["id"] for each in members if type(each) is dict and "method" in each and is_id(each.get("id"))
    ]


def responses_in(message: Any) -> list[Any]:
    members = message if type(message) is list else (message,)
    return [
        each["id"]
        for each in members
        if type(each) is dict and "method" not in each and is_id(each.get("id"))
    ]


def error(id: Any, code: int, text: str, data: Message | None = None) -> Message:
    body: Message = {"code": code, "message": f"mcpguard: {text}"}
    if data:
        body["data"] = data
    return {"jsonrpc": "2.0", "id": id if is_id(id) else None, "error": body}


def failure(id: Any, cause: str) -> Message:
    """For a caller whose answer will never come."""
    return error(id, INTERNAL_ERROR, cause)


def describe(violation: Violation) -> str:
    from mcpguard.masking import mask

    return f"{printable(shorten(mask(violation.detail), 400))} ({violation.rule})"


def refusal(request: Message, objections: Sequence[Violation]) -> Message:
    """The answer to a request that does not reach its receiver."""
    first = objections[0]
    text = f"request refused: {describe(first)}"
    if all(each.rule == ARGUMENTS for each in objections) and "task" not in request["params"]:
        # Arguments are the model's to correct, so the specification wants this in a result that it can read.
        result: Message = {"content": [{"type": "text", "text": f"mcpguard: {text}"}], "isError": True}
        if declared_revision(request):
            result["resultType"] = "complete"
        return {"jsonrpc": "2.0", "id": request["id"], "result": result}
    return error(request.get("id"), first.code, text, {"rule": first.rule})


def replacement(id: Any, objections: Sequence[Violation]) -> Message:
    """What a caller gets in place of a bad response. The detail would quote the peer, so it is left out."""
    first = objections[0]
    place = f" at {first.constraint.path}" if first.constraint else ""
    text = f"the {first.role}'s response was refused: it breaks {first.rule}{place}"
    return error(id, INTERNAL_ERROR, text, {"rule": first.rule})
