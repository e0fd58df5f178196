"""Reading an HTTP response from the server as messages."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any, Protocol

from mcpguard.guard import rules
from mcpguard.guard.answers import responses_in
from mcpguard.guard.parsing import Parcel, parse
from mcpguard.guard.policy import Limits
from mcpguard.wire.framing import BOM, LimitError, SseEvent, SseParser
from mcpguard.wire.headers import SSE, media_type

_FIELDS = 4096
"""Room in an event for what stands around its message."""


class Flow(Protocol):
    """A request under way."""

    def pause(self, paused: bool) -> None: ...

    def abort(self) -> None: ...


def foreign_encoding(headers: dict[str, str]) -> str | None:
    """Why a body would not be read as the UTF-8 that the guard reads it as."""
    if headers.get("content-encoding", "identity").lower() not in ("identity", ""):
        return "the body is compressed"
    for parameter in headers.get("content-type", "").lower().split(";")[1:]:
        name, _, value = parameter.partition("=")
        if name.strip().startswith("charset") and value.strip(' \t"') not in ("utf-8", "utf8", "us-ascii"):
            return "the body is not declared as UTF-8"
    return None


class Response(ABC):
    """The receiver of a ``Flow``. Once it has been stopped, it hears no more."""

    flow: Flow | None = None

    def __init__(self, limits: Limits) -> None:
        self.limits = limits
        self.status = 0
        self.headers: dict[str, str] = {}
        self.streams = False
        self.stopped = False
        self._body = bytearray()
        self._events: SseParser | None = None

    @abstractmethod
    def began(self) -> None:
        """The head has come."""

    @abstractmethod
    def got_event(self, event: SseEvent, parcel: Parcel | None) -> None:
        """A block of the stream, with its message if it has one."""

    @abstractmethod
    def ended(self, parcel: Parcel | None, failure: str | None) -> None:
        """Comes last, with the body if that was no stream."""

    def stop(self) -> None:
        self.stopped = True
        if self.flow:
            self.flow.abort()

    def on_head(self, status: int, headers: dict[str, str]) -> None:
        self.status, self.headers = status, headers
        self.streams = media_type(headers) == SSE
        self._events = SseParser(self.limits.message_bytes + _FIELDS) if self.streams else None
        if status < 300 and (encoding := foreign_encoding(headers)):
            self._give_up(f"the server's answer cannot be read: {encoding}")
        else:
            self.began()

    def on_body(self, data: bytes) -> None:
        if self.stopped:
            return
        if self._events is None:
            self._body += data
            if len(self._body) > self.limits.message_bytes:
                self._too_large()
            return
        try:
            events = self._events.feed(data)
        except LimitError:
            self._too_large()
            return
        for event in events:
            # Clients skip events of other types, but one that holds a message is judged all the same.
            carries = (
                event.data
                and not event.data.isspace()
                and (event.type == "message" or b"jsonrpc" in event.data)
            )
            if not self.stopped:
                self.got_event(event, parse(event.data, self.limits) if event.data and carries else None)

    def on_end(self, failure: str | None) -> None:
        body = b"" if failure else bytes(self._body).removeprefix(BOM)
        self._body.clear()
        self.conclude(parse(body, self.limits) if body else None, failure)

    def conclude(self, parcel: Parcel | None, failure: str | None) -> None:
        if not self.stopped:
            self.stopped = True
            self.ended(parcel, failure)

    def _too_large(self) -> None:
        self._give_up(f"the server's answer is over {self.limits.message_bytes:,} bytes ({rules.TOO_LARGE})")

    def _give_up(self, failure: str) -> None:
        Response.stop(self)
        self._body.clear()
        self.ended(None, failure)


class Channel(Protocol):
    """The way to the server for one client of ``--listen``."""

    def send(
        self, method: str, headers: dict[str, str], parcel: Parcel | None, receiver: Response, query: str
    ) -> Flow:
        """The receiver hears nothing before this returns."""

    async def close(self) -> None: ...


class Aside(Response):
    """The response to a request of the guard's own. ``done`` gets the answer to ``id``, or None."""

    def __init__(
        self, limits: Limits, id: Any = None, done: Callable[[Parcel | None], None] | None = None
    ) -> None:
        super().__init__(limits)
        self.body = b""
        self._id = id
        self._done = done

    def began(self) -> None:
        pass

    def got_event(self, event: SseEvent, parcel: Parcel | None) -> None:
        if parcel and self._id in responses_in(parcel.outline()):
            self._give(parcel)

    def ended(self, parcel: Parcel | None, failure: str | None) -> None:
        self.body = parcel.data if parcel else b""
        self._give(parcel if parcel and self._id in responses_in(parcel.outline()) else None)

    def _give(self, parcel: Parcel | None) -> None:
        done, self._done = self._done, None
        if done:
            done(parcel)
