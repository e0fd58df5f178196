"""Running the guard, on its own standard streams or on a port. HTTP is imported only where it is used."""

import asyncio
import os
import shutil

from mcpguard.errors import RunError, UsageError
from mcpguard.guard.child import Child, ChildUpstream
from mcpguard.guard.settings import Settings
from mcpguard.wire.process import Command


def _name() -> str:
    """Keeps apart the runs that share a log."""
    return os.urandom(4).hex()


async def relay(
    settings: Settings, server: str | Command, headers: dict[str, str], reading: int, writing: int
) -> str | None:
    """Guard one stdio connection over two descriptors, and close them. Returns what failed, if anything."""
    child = Child(server, settings.policy.limits) if isinstance(server, Command) else None
    from mcpguard.guard.relay import Relay, Upstream  # The monitor loads while the server starts.

    upstream: Upstream
    if child:
        upstream = ChildUpstream(child)
    else:
        from mcpguard.guard.bridge import Bridge

        upstream = Bridge(str(server), headers)
    return await Relay(settings, upstream, _name()).run(reading, writing)


async def on_standard_streams(settings: Settings, server: str | Command, headers: dict[str, str]) -> None:
    """The streams are shared with whoever started the guard, so they are left as they were found."""
    blocking = [os.get_blocking(descriptor) for descriptor in (0, 1)]
    try:
        failure = await relay(settings, server, headers, os.dup(0), os.dup(1))
    finally:
        for descriptor, state in enumerate(blocking):
            os.set_blocking(descriptor, state)
    if failure:
        raise RunError(failure)


async def listen(settings: Settings, server: str | Command, headers: dict[str, str], address: str) -> None:
    """Serve until cancelled."""
    from mcpguard.guard.clients import Remote
    from mcpguard.guard.origins import is_loopback, parse_address
    from mcpguard.guard.proxy import Proxy

    host, port = parse_address(address)
    if isinstance(server, Command) and not shutil.which(server.argv[0]):
        raise RunError(f"no such command: {server.argv[0]}")
    _allow_many_descriptors()
    proxy = Proxy(settings, server if isinstance(server, Command) else Remote(server, headers), _name())
    try:
        url = await proxy.start(host, port)
    except (OSError, UnicodeError) as error:
        number = getattr(error, "errno", None) or 0
        cause = os.strerror(number) if number > 0 else error
        raise UsageError(f"cannot listen on {host}:{port}: {cause}") from error
    try:
        settings.journal.say(f"listening on {url}")
        if not is_loopback(host):
            settings.journal.say("other machines can reach this port, and the guard authenticates nobody")
        await asyncio.Event().wait()
    finally:
        await proxy.close()


def _allow_many_descriptors() -> None:
    """Each request in flight takes two, and the usual soft limit is 1,024."""
    import resource

    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = 10_240 if hard == resource.RLIM_INFINITY else min(hard, 10_240)
    if 0 <= soft < wanted:
        resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))
