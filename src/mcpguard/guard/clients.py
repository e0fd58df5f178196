"""The clients of ``--listen``, each with state of its own and its own way to the server."""

import asyncio
import hashlib
import itertools
import secrets
from time import monotonic

from mcpguard.guard.gate import Gate
from mcpguard.guard.host import Host, SharedHost
from mcpguard.guard.offers import Offers
from mcpguard.guard.parsing import Parcel
from mcpguard.guard.responses import Channel, Flow, Response
from mcpguard.guard.settings import Settings
from mcpguard.masking import is_secret_name
from mcpguard.wire.http_pool import Pool
from mcpguard.wire.process import Command

MINTED = "mcpguard-"
"""How the session ids begin that the guard gives out where the server gives none."""

MAX_SESSIONS = 1000
MAX_PROCESSES = 100
YIELD_SECONDS = 60
"""When there is no room, a client that has been idle this long gives way to a new one."""


class Remote:
    """An HTTP server, which all clients reach through one pool."""

    def __init__(self, url: str, headers: dict[str, str]) -> None:
        self.pool = Pool(url)
        self._headers = {"accept-encoding": "identity"} | self.pool.credentials | headers

    def send(
        self, method: str, headers: dict[str, str], parcel: Parcel | None, receiver: Response, query: str
    ) -> Flow:
        target = self.pool.target
        target += ("&" if "?" in target else "?") + query if query else ""
        return self.pool.send(
            method, headers | self._headers, parcel.data if parcel else None, receiver, target
        )

    async def close(self) -> None:
        """One client's leaving closes nothing."""


class Client:
    """A session, or else all who send the same credentials and no session id."""

    channel: Channel

    def __init__(self, name: str, offers: Offers, gate: Gate | None) -> None:
        self.name = name
        self.offers = offers
        self.gate = gate
        """None without a session: each exchange then has a gate of its own."""
        self.key: str | bytes | None = None
        self.minted = False
        self.confirmed = False
        """The server has served it, so that it is worth remembering."""
        self.open = 0
        self.used = monotonic()


class Clients:
    def __init__(self, settings: Settings, server: Remote | Command, name: str) -> None:
        self.server = server
        self.limit = settings.policy.limits.sessions or (
            MAX_SESSIONS if type(server) is Remote else MAX_PROCESSES
        )
        self._settings = settings
        self._names = (f"{name}-{number}" for number in itertools.count(1))
        self._all: set[Client] = set()
        self._by_key: dict[str | bytes | None, Client] = {}
        self._closing: set[asyncio.Task[None]] = set()
        self._sweep()

    def find(self, key: str | bytes) -> Client | None:
        return self._by_key.get(key)

    def admit(self, key: str | bytes | None, revision: str | None = None) -> Client | None:
        """A new client under a session id, a ``fingerprint`` or, before its handshake, nothing.

        Returns None when there is no room. Raises ``CommandError`` if its server cannot be started.
        """
        if len(self._all) >= self.limit:
            idle = min(
                (each for each in self._all if not each.open), key=lambda each: each.used, default=None
            )
            if idle is None or monotonic() - idle.used < YIELD_SECONDS:
                return None
            self.drop(idle)
        name, offers, gate = next(self._names), Offers(self._settings), None
        if type(key) is not bytes:
            gate = Gate(
                self._settings, name, "http", from_start=key is None, revision=revision, offers=offers
            )
        client = Client(name, offers, gate)
        if isinstance(self.server, Remote):
            client.channel = self.server
        else:
            host = SharedHost if gate is None else Host
            client.channel = host(
                self.server, self._settings.policy.limits, lambda *how: self._ended(client, *how)
            )
            client.confirmed = gate is None
        self._all.add(client)
        if key is not None:
            self.enrol(client, key)
            client.minted = type(key) is str and key.startswith(MINTED)
        return client

    def enrol(self, client: Client, key: str | bytes) -> None:
        client.key = key
        if client in self._all:
            self._by_key[key] = client

    def mint(self, client: Client) -> str:
        """A session id, by which a client can be told from the others although the server gives it none."""
        client.minted = True
        self.enrol(client, session := MINTED + secrets.token_urlsafe(24))
        return session

    def drop(self, client: Client) -> None:
        if client in self._all:
            self._all.remove(client)
            if self._by_key.get(client.key) is client:
                del self._by_key[client.key]
            closing = asyncio.create_task(client.channel.close())
            self._closing.add(closing)
            closing.add_done_callback(self._closing.discard)

    async def close(self) -> None:
        self._timer.cancel()
        for client in list(self._all):
            self.drop(client)
        await asyncio.gather(*self._closing)
        if isinstance(self.server, Remote):
            self.server.pool.close()

    def _ended(self, client: Client, cause: str, failed: bool) -> None:
        if failed and client in self._all:
            self._settings.journal.tell("ended", f"{cause} (connection {client.name})")
        self.drop(client)

    def _sweep(self) -> None:
        seconds = self._settings.policy.limits.idle_seconds
        self._timer = asyncio.get_running_loop().call_later(min(seconds / 2, 30), self._sweep)
        for client in [each for each in self._all if not each.open and monotonic() - each.used > seconds]:
            self.drop(client)


def fingerprint(headers: dict[str, str], query: str) -> bytes:
    """Stands for a request's credentials."""
    credentials = sorted(item for item in headers.items() if is_secret_name(item[0]))
    return hashlib.sha256(repr((credentials, query)).encode(errors="replace")).digest()
