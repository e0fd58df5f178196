"""The SDK's packages as they lie in a ``node_modules`` folder."""

import json
from pathlib import Path
from typing import Any

from msgspec import Struct

from mcpguard.errors import UsageError
from mcpguard.text import printable, shorten

SCOPE = "@modelcontextprotocol"
SDK = f"{SCOPE}/sdk"
SERVER = f"{SCOPE}/server"
CLIENT = f"{SCOPE}/client"
NODE = f"{SCOPE}/node"
CORE = f"{SCOPE}/core"
HALVES = (SERVER, CLIENT)


class Package(Struct, frozen=True):
    folder: Path
    """With links resolved, which is where Node looks for its dependencies."""
    version: str


Packages = dict[str, Package]


def read_manifest(folder: Path) -> dict[str, Any]:
    """The folder's ``package.json``, which is empty if there is none."""
    file = folder / "package.json"
    try:
        manifest = json.loads(file.read_bytes())
    except (FileNotFoundError, NotADirectoryError):
        return {}
    except OSError as error:
        raise UsageError(f"cannot read {file}: {error.strerror}") from error
    except (ValueError, RecursionError) as error:
        raise UsageError(f"{file} is not valid JSON: {error}") from error
    if not isinstance(manifest, dict):
        raise UsageError(f"{file} is not a JSON object")
    return manifest


def package_at(folder: Path) -> Package | None:
    manifest = read_manifest(folder)
    if not manifest:
        return None
    return Package(folder.resolve(), printable(shorten(str(manifest.get("version", "unknown")), 80)))


def installed(modules: Path) -> Packages:
    """The SDK in a ``node_modules`` folder, with the packages that it brings. 2.x goes before 1.x."""
    for names in (HALVES, (SDK,)):
        found = {name: package for name in names if (package := package_at(modules / name))}
        if found:
            if SERVER in found and (companion := package_at(modules / NODE)):
                found[NODE] = companion
            return with_dependencies(found)
    return {}


def with_dependencies(packages: Packages) -> Packages:
    """``packages`` and, as Node finds them from the first one, those that hold or build its models."""
    first = next(iter(packages.values())).folder
    found = dict(packages)
    for name in ("zod",) if SDK in packages else (CORE, "zod"):
        places = (package_at(parent / "node_modules" / name) for parent in (first, *first.parents))
        if package := next(filter(None, places), None):
            found[name] = package
    return found
