"""A copy of a real SDK whose server misbehaves as the argument ``act`` of a tool call says."""

from tests.support.python_sdk import copy_sdk, patch

_DISPATCH = "        if handler := self.request_handlers.get(type(req)):"
_ACTS = """\
        import os, sys, time
        act = (getattr(req.params, "arguments", None) or {}).get("act")
        if act == "crash":
            os._exit(7)
        if act == "hang":
            time.sleep(600)
        while act == "flood":
            sys.stderr.write("x" * 1_000_000)
        if act == "refuse":
            return await message.respond(types.ErrorData(code=-32602, message="refused"))
"""


def unruly_sdk(folder):
    patch(copy_sdk(folder), "mcp/server/lowlevel/server.py", _DISPATCH, _ACTS + _DISPATCH)
    return folder
