"""A client on standard input and output, and a server that is reached one message at a time."""

import asyncio
from collections import deque
from typing import Any, Protocol

from mcpguard.guard import lookup
from mcpguard.guard.answers import Message, requests_in, responses_in
from mcpguard.guard.gate import Gate, Ruling
from mcpguard.guard.parsing import Parcel, parse_line
from mcpguard.guard.settings import Settings
from mcpguard.wire.framing import PatientSplitter, encode
from mcpguard.wire.pipes import Pipes

LINGER_SECONDS = 60
"""How long answers are still awaited after the client's last message."""

_MAX_HELD = 1 << 20


class Upstream(Protocol):
    """The server's side of a relay, which it tells through ``from_server``, ``crowded`` and ``ended``."""

    async def start(self, relay: "Relay") -> None: ...

    def send(self, data: bytes, message: Any) -> None: ...

    def pause(self, paused: bool) -> None:
        """Stop reading from the server, or go on."""

    def finish(self) -> None:
        """The client has sent its last message."""

    async def close(self) -> None: ...


class Relay:
    """Runs one connection over two descriptors, which it owns."""

    def __init__(self, settings: Settings, upstream: Upstream, name: str) -> None:
        self.gate = Gate(settings, name, "stdio", from_start=True)
        self.limits = settings.policy.limits
        self._enforce = settings.enforce
        self._upstream = upstream
        self._careful = settings.lock is not None or settings.policy.tools.look_up
        self._lines = PatientSplitter(self.limits.message_bytes)
        self._held: deque[Parcel] = deque()
        """The client's messages, in order, from the one that waits for a look-up on."""
        self._held_bytes = 0
        self._looking: asyncio.Task[None] | None = None
        self._asked: dict[str, asyncio.Future[Message | None]] = {}
        self._client_full = self._server_full = False
        self._client_owed = self._server_owed = False
        """A side has been sent the guard's replies while it was not reading."""
        self._input_ended = self._finished = False
        self._outcome: asyncio.Future[str | None] = asyncio.get_running_loop().create_future()

    async def run(self, reading: int, writing: int) -> str | None:
        """Relay until a side ends. Returns what went wrong with the server, if anything did."""
        self._client = Pipes(reading, writing, self._on_input)
        self._client.pause(True)
        self._client.on_pressure = self._client_crowded
        try:
            await self._upstream.start(self)
            self._client.pause(False)
            failure = await self._outcome
            self._client.close_output()
            await asyncio.wait_for(self._client.output_closed(), LINGER_SECONDS)
            return failure
        except TimeoutError:
            return "the client stopped reading"
        finally:
            if self._looking:
                self._looking.cancel()
            try:
                await self._upstream.close()
            finally:
                self._client.close()

    def from_server(self, parcel: Parcel) -> None:
        if self._asked and self._is_ours(parcel):
            return
        ruling = self.gate.judge("server", parcel)
        if ruling.data is not None:
            self._client.write(ruling.data + b"\n")
        else:
            self._refused(ruling)
        self.gate.commit(ruling)
        if self._finished and not self.gate.waiting["client"]:
            self._upstream.finish()

    def blank_line(self, line: bytes) -> None:
        if not self._enforce:
            self._client.write(line + b"\n")

    def lost(self, id: Any, cause: str) -> None:
        """No answer will come to one request."""
        if (asked := self._asked.pop(id, None)) and not asked.done():
            asked.set_result(None)
        elif id in self.gate.waiting["client"]:
            self._client.write(encode(self.gate.fail("client", id, cause)) + b"\n")
        if self._finished and not self.gate.waiting["client"]:
            self._upstream.finish()

    def ended(self, cause: str, *, failed: bool) -> None:
        """The server is gone, so each caller gets an error."""
        if self._outcome.done():
            return
        self._client.pause(True)
        callers = [
            *self.gate.waiting["client"],
            *(id for each in self._held for id in requests_in(each.message)),
        ]
        self._held.clear()
        for id in callers:
            self._client.write(encode(self.gate.fail("client", id, cause)) + b"\n")
        self.gate.closed("server")
        self._outcome.set_result(cause if failed or (callers and not self._input_ended) else None)

    def crowded(self, full: bool) -> None:
        """The server has stopped taking messages, or takes them again."""
        self._server_full = full
        self._server_owed &= full
        self._regulate()

    def _client_crowded(self, full: bool) -> None:
        self._client_full = full
        self._client_owed &= full
        self._regulate()

    def _regulate(self) -> None:
        """Read from a side only while what that causes can be delivered."""
        backed_up = self._server_full or self._client_owed or self._held_bytes > _MAX_HELD
        self._client.pause(backed_up or self._outcome.done())
        self._upstream.pause(self._client_full or self._server_owed)

    def _on_input(self, data: bytes) -> None:
        for line in self._lines.feed(data) if data else filter(None, [self._lines.rest()]):
            if not line or line.isspace():
                if not self._enforce:
                    self._upstream.send(line, None)
            elif self._careful:
                self._admit(parse_line(line, self.limits))
            else:
                self._from_client(parse_line(line, self.limits))
        if not data:
            self._input_ended = True
            self._finish_if_due()

    def _from_client(self, parcel: Parcel) -> None:
        ruling = self.gate.judge("client", parcel)
        if ruling.data is not None:
            self._upstream.send(ruling.data, parcel.message)
        else:
            self._refused(ruling)
        self.gate.commit(ruling)

    def _refused(self, ruling: Ruling) -> None:
        by_client = ruling.event.sender == "client"
        replies = [] if ruling.reply is None else [ruling.reply]
        for message in replies if by_client else ruling.errors:
            self._client.write(encode(message) + b"\n")
        for message in ruling.errors if by_client else replies:
            self._upstream.send(encode(message), message)
        if replies and (self._client_full if by_client else self._server_full):
            self._client_owed |= by_client
            self._server_owed |= not by_client
            self._regulate()

    def _admit(self, parcel: Parcel) -> None:
        """A response never waits, since the server may need it to give its list."""
        message = parcel.message
        if (type(message) is dict and "method" not in message) or not (
            self._held or lookup.doubts(self.gate, message)
        ):
            self._from_client(parcel)
            return
        self._held.append(parcel)
        self._held_bytes += len(parcel.data)
        self._looking = self._looking or asyncio.create_task(self._release())
        if self._held_bytes > _MAX_HELD:
            self._regulate()

    async def _release(self) -> None:
        while self._held:
            await lookup.look_up(self.gate, lookup.doubts(self.gate, self._held[0].message), self.ask)
            if self._held:
                self._held_bytes -= len(self._held[0].data)
                self._from_client(self._held.popleft())
        self._looking = None
        self._regulate()
        self._finish_if_due()

    async def ask(self, request: Message) -> Message | None:
        """A request of our own. Its id outlasts a timeout, which keeps a late answer from the client."""
        answer: asyncio.Future[Message | None] = asyncio.get_running_loop().create_future()
        self._asked[request["id"]] = answer
        self._upstream.send(encode(request), request)
        return await answer

    def _is_ours(self, parcel: Parcel) -> bool:
        ids = responses_in(parcel.outline())
        if len(ids) != 1 or ids[0] not in self._asked:
            return False
        if not (answer := self._asked.pop(ids[0])).done():
            answer.set_result(lookup.readable(self.gate, parcel))
        return True

    def _finish_if_due(self) -> None:
        if self._input_ended and not (self._held or self._finished):
            self._finished = True
            self.gate.closed("client")
            self._upstream.finish()
            cause = f"no answer came within {LINGER_SECONDS} s of the client's last message"
            asyncio.get_running_loop().call_later(LINGER_SECONDS, lambda: self.ended(cause, failed=False))
