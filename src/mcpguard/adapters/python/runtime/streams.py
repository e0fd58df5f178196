"""Standard streams that differ by connection, so that the stdio code of the SDK runs as it always does."""

import io
import os
import sys
from contextvars import ContextVar
from typing import Any, TextIO

import anyio

_streams: ContextVar[tuple[TextIO, TextIO]] = ContextVar("streams", default=(sys.stdin, sys.stdout))
_MAX_READERS = 10_000


class _Current:
    def __init__(self, index: int) -> None:
        self._index = index

    def __getattr__(self, name: str) -> Any:
        return getattr(_streams.get()[self._index], name)


def install() -> None:
    """Also write from the event loop, not from a thread: a loop that is idle has then written everything."""

    async def write(file: Any, data: Any) -> Any:
        await anyio.lowlevel.checkpoint()
        return file.wrapped.write(data)

    async def flush(file: Any) -> None:
        file.wrapped.flush()

    sys.stdin, sys.stdout = _Current(0), _Current(1)
    anyio.AsyncFile.write, anyio.AsyncFile.flush = write, flush  # type: ignore[method-assign,assignment]
    anyio.to_thread.current_default_thread_limiter().total_tokens = _MAX_READERS


def attach(input_path: str, output_path: str) -> tuple[TextIO, TextIO]:
    """Make two named pipes the standard streams of the current task, and of those that it starts."""
    streams = _open(input_path, os.O_RDONLY, "rb"), _open(output_path, os.O_WRONLY, "wb")
    _streams.set(streams)
    return streams


def _open(path: str, access: int, mode: str) -> TextIO:
    descriptor = os.open(path, access | os.O_NONBLOCK)  # or else it would wait for a peer that has gone
    os.set_blocking(descriptor, True)
    return io.TextIOWrapper(os.fdopen(descriptor, mode), encoding="utf-8", write_through=True)
