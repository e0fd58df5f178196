"""Real Python SDKs, and copies of them that a test may patch."""

import json
import shutil
from functools import cache
from importlib.metadata import distributions
from pathlib import Path

from mcpguard.adapters.registry import open_target


@cache
def python_sdk(version="1.26.0"):
    """The release as a Subject. It is installed into the cache on first use."""
    return open_target(f"pypi:mcp=={version}")


def copy_sdk(folder, version="1.26.0"):
    """Make ``folder`` a checkout of the release, with ``src/mcp``, for ``open_target(str(folder))``.

    Its dependencies are pinned to those of the release. In 2.x there is also ``src/mcp_types``.
    """
    packages = {name: Path(place) for name, place in python_sdk(version).description.packages.items()}
    for name, place in packages.items():
        shutil.copytree(place, folder / "src" / name, ignore=shutil.ignore_patterns("__pycache__"))
    installed = distributions(path=[str(packages["mcp"].parent)])
    pins = sorted(
        f"{one.name}=={one.version}" for one in installed if one.name.replace("-", "_") not in packages
    )
    project = f'[project]\nname = "mcp"\nversion = "{version}"\ndependencies = {json.dumps(pins)}\n'
    (folder / "pyproject.toml").write_text(project)
    return folder


def patch(folder, path, old, new):
    """Replace the one occurrence of ``old`` in a copy's file, such as ``mcp/types.py``."""
    file = folder / "src" / path
    text = file.read_text()
    assert text.count(old) == 1, f"{old!r} occurs {text.count(old)} times in {path}"
    file.write_text(text.replace(old, new))
