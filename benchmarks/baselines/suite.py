"""The official conformance suite: all its server scenarios, and its client scenarios but authorization."""

import re
import shlex
import subprocess

from benchmarks import official
from benchmarks.baselines.fixtures import Fixture
from benchmarks.baselines.result import Result

STATUSES = {"SUCCESS": "passed", "WARNING": "warned", "FAILURE": "failed"}


class Suite:
    name = f"Official suite {official.VERSION}"

    def __init__(self, node: str) -> None:
        self.node = node
        listed = subprocess.run(
            [*official.command(node), "list", "--client"], capture_output=True, text=True, check=True
        )
        names = re.findall(r"^\s+- (\S+)", listed.stdout, re.MULTILINE)
        self.client_scenarios = [name for name in names if not name.startswith("auth/")]
        if not self.client_scenarios:
            raise SystemExit(f"the suite listed no client scenario:\n{listed.stdout}")
        self.left_out = f"{len(names) - len(self.client_scenarios)} client scenarios on authorization"

    def run(self, fixture: Fixture) -> list[Result]:
        results = self._run("server", "--url", fixture.url, "--suite", "all")
        for scenario in self.client_scenarios:
            results += self._run("client", "--command", shlex.join(fixture.client), "--scenario", scenario)
        return results

    def _run(self, role: str, *arguments: str) -> list[Result]:
        checks, done = official.run(self.node, role, *arguments)
        results = [
            Result(f"{role}/{check['id']}", STATUSES[check["status"]], check.get("errorMessage", ""))
            for _, check in checks
        ]
        # A client that crashes or hangs after its checks have passed shows only in the exit status.
        if done.returncode and all(one.status == "passed" for one in results):
            raise SystemExit(f"the suite did not run {role} {shlex.join(arguments)}:\n{done.stderr[-2000:]}")
        return results
