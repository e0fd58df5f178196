"""The peer as a Streamable HTTP client. Each exchange has a name, and a thread that reads its response."""

import json
import socket
from contextlib import suppress
from http.client import HTTPConnection, HTTPException
from threading import Thread
from typing import Any
from urllib.parse import urlsplit

from mcpguard.adapters.python.runtime.harness import learned

from . import uses
from .log import expect, is_request, note, reply_for, response_to, take

standard: dict[str, Any] = {}
sockets: dict[str, Any] = {}


def exchange(name: str, method: str, body: str | None = None, headers: Any = None) -> None:
    """Make a request with the standard headers and these changes. None removes one."""
    url = urlsplit(learned[-1])
    connection = HTTPConnection(url.netloc)
    headers = {k: str(v) for k, v in {**standard, **(headers or {})}.items() if v is not None}
    connection.request(method, url.path, body and body.encode(errors="surrogateescape"), headers)
    if uses("end"):
        sockets[name] = connection.sock
    Thread(target=read_response, args=(name, connection)).start()


def read_response(name: str, connection: HTTPConnection) -> None:
    with suppress(OSError, HTTPException):
        response = connection.getresponse()
        headers = {key.lower(): value for key, value in response.getheaders()}
        if response.status < 300 and "mcp-session-id" in headers:
            standard["mcp-session-id"] = headers["mcp-session-id"]
        note("response", {"to": name, "status": response.status, "headers": headers})
        if "text/event-stream" in headers.get("content-type", ""):
            event: dict[str, str] = {}
            for line in response:
                key, _, value = line.decode().rstrip("\r\n").partition(":")
                event[key] = value.removeprefix(" ")
                if not line.strip():
                    read_event(name, event)
                    event = {}
        elif body := response.read():
            take(body, via=name)
    if uses("end"):
        if name in sockets:
            note("ended", {"to": name})
    else:
        note("ended", {"to": name})


def read_event(name: str, event: dict[str, str]) -> None:
    if uses("event"):
        marks = {k: int(v) if k == "retry" else v for k, v in event.items() if k in ("id", "retry")}
        if marks:
            note("event", {"to": name, **marks})
    if event.get("data"):
        if uses("answering"):
            message = take(event["data"].encode(), via=name)
            if is_request(message) and (response := response_to(message, reply_for(message["method"]))):
                send("answer", response)
        else:
            take(event["data"].encode(), via=name)


def send(name: str, message: Any, headers: Any = None) -> None:
    note("sent", message)
    exchange(name, "POST", json.dumps(message), headers)


async def call(name: str, request: dict[str, Any], headers: Any = None) -> Any:
    send(name, request, headers)
    return await expect({"received": {"id": request["id"], "method": ...}}, {"ended": {"to": name}})


def end(name: str) -> None:
    with suppress(OSError):
        sockets.pop(name).shutdown(socket.SHUT_RDWR)
