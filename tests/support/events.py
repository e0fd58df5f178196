"""A sink that tests can wait on."""

import asyncio
import functools

from msgspec import UNSET


class Events(list):
    def __call__(self, event):
        self.append(event)

    def messages(self, sender):
        return [event.message for event in self if event.sender == sender and event.message is not UNSET]


async def until(condition, timeout=30):
    async with asyncio.timeout(timeout):
        while not (value := condition()):
            await asyncio.sleep(0.002)
    return value


def in_loop(test):
    """Run an async test in an event loop of its own."""

    @functools.wraps(test)
    def run(*args, **kwargs):
        asyncio.run(test(*args, **kwargs))

    return run
