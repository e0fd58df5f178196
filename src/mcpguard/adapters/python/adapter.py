"""A Python target is a release, a virtual environment or a source checkout."""

from pathlib import Path

from mcpguard.adapters.interface import Subject
from mcpguard.adapters.python.folders import open_checkout, open_environment
from mcpguard.adapters.python.releases import install_release


class PythonAdapter:
    scheme = "pypi"

    def install(self, requirement: str, *, offline: bool) -> Subject:
        return install_release(requirement, offline=offline)

    def open(self, folder: Path, *, offline: bool) -> Subject | None:
        return open_environment(folder) or open_checkout(folder, offline=offline)
