"""Scripted language models, and a loopback stand-in for the providers' HTTP APIs."""

import json
import threading
import time
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from pydantic_ai.messages import ModelResponse, TextPart, ToolCallPart
from pydantic_ai.models.function import FunctionModel
from pydantic_ai.usage import RequestUsage

CITATION = {"path": "mcp/server/fastmcp/server.py", "line": 1162, "text": "async def report_progress("}
"""A line of the Python SDK 1.26.0."""
FALLING_PROGRESS = """
- rule: progress.increases
  subject: server
  kind: permits
  title: Progress may go down
  transports: [stdio]
  vary: {then: {fault: 1, control: 9}}
  app: {on: {tools/call: [{progress: 4}, {progress: $then}]}}
  steps:
    - call: {method: tools/call, params: {name: probe, _meta: {progressToken: p}}}
  gap-if: {received: {method: notifications/progress, params: {progress: $then}}}
"""


def opinion(verdict, **more):
    return {"verdict": verdict, "reason": "as the code shows", "citations": [CITATION], **more}


def review(verdict):
    return {"verdict": verdict, "reason": "as the log shows"}


class Scripted:
    """Plays each stage's replies in turn, and the last from then on.

    A reply is the arguments of ``answer``, a tool's name with its arguments, a text, or a whole response.
    """

    def __init__(self, audit=(), adjudicate=(), review=(), name="scripted"):
        self.asked = {"audit": [], "adjudicate": [], "review": []}
        """By stage, what each request added to its conversation."""
        self._replies = {"audit": audit, "adjudicate": adjudicate, "review": review}
        self.model = FunctionModel(self._reply, model_name=name)

    @property
    def requests(self):
        return sum(map(len, self.asked.values()))

    async def _reply(self, messages, info):
        stage = stage_of(messages[0].parts[0].content)
        self.asked[stage].append("\n".join(part.content for part in messages[-1].parts))
        replies = self._replies[stage]
        reply = replies[min(len(self.asked[stage]), len(replies)) - 1]
        if isinstance(reply, BaseException):
            raise reply
        if isinstance(reply, ModelResponse):
            return reply
        call = ("answer", reply) if isinstance(reply, dict) else reply
        part = TextPart(reply) if isinstance(reply, str) else ToolCallPart(*call)
        return ModelResponse([part], usage=RequestUsage(input_tokens=1000, output_tokens=50))


def stage_of(system):
    return "adjudicate" if "try_scenarios" in system else "review" if "`forbidden`" in system else "audit"


def _success(path, arguments):
    text = json.dumps(arguments)
    if path.endswith("/messages"):
        content = [{"type": "tool_use", "id": "toolu_1", "name": "answer", "input": arguments}]
        usage = {"input_tokens": 700, "output_tokens": 30}
        head = {"id": "msg_1", "type": "message", "role": "assistant", "model": "m"}
        return {**head, "content": content, "stop_reason": "tool_use", "usage": usage}
    if path.endswith("/responses"):
        output = [{"type": "function_call", "id": "f", "call_id": "c", "name": "answer", "arguments": text}]
        usage = {"input_tokens": 700, "output_tokens": 30, "total_tokens": 730}
        head = {"id": "resp_1", "object": "response", "created_at": 1, "model": "m"}
        return {**head, "status": "completed", "output": output, "usage": usage}
    calls = [{"id": "call_1", "type": "function", "function": {"name": "answer", "arguments": text}}]
    choice = {
        "index": 0,
        "finish_reason": "tool_calls",
        "message": {"role": "assistant", "tool_calls": calls},
    }
    usage = {"prompt_tokens": 700, "completion_tokens": 30, "total_tokens": 730}
    head = {"id": "chat_1", "object": "chat.completion", "created": 1, "model": "m"}
    return {**head, "choices": [choice], "usage": usage}


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        server, path = self.server, self.path.partition("?")[0]
        body = json.loads(self.rfile.read(int(self.headers["content-length"])))
        with server.lock:
            server.seen.append({"path": path, "headers": self.headers, "body": body, "at": time.monotonic()})
            reply = server.replies[min(len(server.seen), len(server.replies)) - 1]
        status, headers, text = reply if isinstance(reply, tuple) else (200, {}, None)
        kind = "application/json"
        if text is None and body.get("stream"):
            kind, text = "text/event-stream", _anthropic_stream(_success(path, reply))
        data = (json.dumps(_success(path, reply)) if text is None else text).encode()
        self.send_response(status)
        for name, value in {"content-type": kind, "content-length": len(data), **headers}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *_):
        pass


def _anthropic_stream(message):
    [block] = message["content"]
    delta = {"type": "input_json_delta", "partial_json": json.dumps(block["input"])}
    events = [
        {"type": "message_start", "message": {**message, "content": [], "stop_reason": None}},
        {"type": "content_block_start", "index": 0, "content_block": {**block, "input": {}}},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": {"stop_reason": "tool_use"}, "usage": message["usage"]},
        {"type": "message_stop"},
    ]
    return "".join(f"event: {event['type']}\ndata: {json.dumps(event)}\n\n" for event in events)


@contextmanager
def provider(*replies):
    """A server with ``url`` and ``seen``. A reply is an answer's arguments, or a status, headers and body."""
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        server.replies, server.seen, server.lock = replies, [], threading.Lock()
        server.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
