"""A stdio server with no SDK, as quick as Python allows. Its one tool echoes, with progress on request."""

import json
import sys

TOOL = {
    "name": "echo",
    "description": sys.argv[1] if len(sys.argv) > 1 else "Echoes.",
    "inputSchema": {"type": "object", "properties": {"text": {"type": "string"}}, "required": ["text"]},
}
RESULTS = {
    "initialize": {
        "protocolVersion": "2025-11-25",
        "capabilities": {"tools": {}, "logging": {}},
        "serverInfo": {"name": "echo", "version": "1"},
    },
    "tools/list": {"tools": [TOOL]},
    "ping": {},
}


def send(**message):
    sys.stdout.buffer.write(json.dumps({"jsonrpc": "2.0", **message}, separators=(",", ":")).encode() + b"\n")
    sys.stdout.buffer.flush()


for line in sys.stdin.buffer:
    request = json.loads(line)
    if request["method"] == "tools/call":
        params = request["params"]
        if "progressToken" in params.get("_meta", {}):
            send(method="notifications/progress", params={**params["_meta"], "progress": 1})
            send(method="notifications/message", params={"level": "info", "data": request["id"]})
        send(id=request["id"], result={"content": [{"type": "text", "text": params["arguments"]["text"]}]})
    elif request["method"] in RESULTS:
        send(id=request["id"], result=RESULTS[request["method"]])
    elif "id" in request:
        send(id=request["id"], error={"code": -32601, "message": "Method not found"})
