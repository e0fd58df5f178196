"""What a server's command has started. A launcher such as npx or uvx hides the program that serves."""

import contextlib
import os
from pathlib import Path
from typing import NamedTuple


class Launch(NamedTuple):
    argv: list[str]
    cwd: Path


def running(leader: int) -> list[Launch]:
    """The processes in the group of a server that we started, oldest first. Empty without ``/proc``."""
    launches = []
    for pid in sorted(int(folder.name) for folder in Path("/proc").glob("[0-9]*")):
        with contextlib.suppress(OSError):
            if os.getpgid(pid) == leader:
                argv = os.fsdecode(Path(f"/proc/{pid}/cmdline").read_bytes()).rstrip("\0").split("\0")
                launches.append(Launch(argv, Path(f"/proc/{pid}/cwd").readlink()))
    return launches
