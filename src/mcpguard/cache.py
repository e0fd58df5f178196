"""The user's cache: folders that are either whole or absent, whatever interrupts or races their making."""

import os
import shutil
from collections.abc import Callable
from pathlib import Path

from mcpguard.errors import RunError

_COMPLETE = ".complete"


def cache_dir(*parts: str) -> Path:
    """A path below ``MCPGUARD_CACHE_DIR``, or below the platform's cache folder."""
    if named := os.environ.get("MCPGUARD_CACHE_DIR"):
        return Path(named).absolute().joinpath(*parts)
    import platformdirs

    return platformdirs.user_cache_path("mcpguard").joinpath(*parts)


def is_complete(folder: Path) -> bool:
    return (folder / _COMPLETE).is_file()


def ensure(folder: Path, build: Callable[[Path], None]) -> Path:
    """Return ``folder``, having ``build`` fill it unless an earlier run finished doing so.

    It is built in place, since a virtual environment cannot be moved, and is marked complete last.
    """
    if is_complete(folder):
        return folder
    from filelock import FileLock

    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        lock = FileLock(folder.with_name(folder.name + ".lock")).acquire()
    except OSError as error:
        raise RunError(
            f"cannot write to the cache at {folder.parent}: {error.strerror}; "
            "set MCPGUARD_CACHE_DIR to a writable folder"
        ) from error
    with lock:
        if not is_complete(folder):
            shutil.rmtree(folder, ignore_errors=True)
            folder.mkdir()
            try:
                build(folder)
            except BaseException:
                shutil.rmtree(folder, ignore_errors=True)
                raise
            (folder / _COMPLETE).touch()
    return folder
