"""The MCP Inspector's command line, on all that a server lists. Each command is one check."""

import json
import os
import re
import subprocess
import tempfile
from typing import Any

from benchmarks.baselines.fixtures import Fixture
from benchmarks.baselines.result import Result
from tests.support import servers

PACKAGE = "@modelcontextprotocol/inspector"
VERSION = "2.12.0"
TOOL_ERROR = 5
"""The exit status for a result with ``isError``."""
ALWAYS_FAILS = "test_error_handling"
ASK_THE_CLIENT = ("test_sampling", "test_elicitation")
SAMPLES = {"integer": 1, "string": "test://sample", "object": {"street": "a", "city": "b"}}
"""An argument of each type that the fixtures ask for."""


class Inspector:
    name = f"Inspector {VERSION}"
    left_out = "clients, and tools that ask for sampling or a form, which its command line cannot give"

    def __init__(self, node: str) -> None:
        package = servers.npm_install(f"{PACKAGE}@{VERSION}") / "node_modules" / PACKAGE
        self.command = [node, "-r", servers.LOOPBACK, package / "clients/launcher/build/index.js", "--cli"]

    def run(self, fixture: Fixture) -> list[Result]:
        results = []

        def ask(method: str, item: str = "", *options: str) -> dict[str, Any]:
            done = self._run(fixture.url, "--method", method, *options)
            answer = json.loads(done.stdout or "{}")
            check = f"server/{method} {item}".strip()
            if done.returncode != (TOOL_ERROR if item == ALWAYS_FAILS else 0):
                results.append(Result(check, "failed", _complaint(done)))
            elif warnings := answer.get("schemaFindings"):
                results.append(Result(check, "warned", json.dumps(warnings)))
            else:
                results.append(Result(check, "passed"))
            return answer.get("result", {})

        if not ask("initialize"):
            raise SystemExit(f"the Inspector did not connect: {results[0].detail}")
        ask("logging/setLevel", "", "--log-level", "info")
        for tool in ask("tools/list", "", "--strict").get("tools", []):
            name, schema = tool["name"], tool["inputSchema"]
            if not name.startswith(ASK_THE_CLIENT):
                types = {key: field.get("type", "object") for key, field in schema["properties"].items()}
                arguments = json.dumps({key: SAMPLES[type] for key, type in types.items()})
                ask("tools/call", name, "--tool-name", name, "--tool-args-json", arguments)
        uris = [one["uri"] for one in ask("resources/list").get("resources", [])]
        templates = ask("resources/templates/list").get("resourceTemplates", [])
        for uri in uris + [re.sub(r"\{\w+\}", "1", one["uriTemplate"]) for one in templates]:
            ask("resources/read", uri, "--uri", uri)
        for prompt in ask("prompts/list").get("prompts", []):
            pairs = [
                f"--prompt-args={one['name']}={SAMPLES['string']}" for one in prompt.get("arguments", [])
            ]
            ask("prompts/get", prompt["name"], "--prompt-name", prompt["name"], *pairs)
        return results

    def _run(self, *arguments: str) -> subprocess.CompletedProcess[str]:
        with tempfile.TemporaryDirectory() as home:
            # It is kept from the user's own catalog and keychain.
            env = {"PATH": os.environ["PATH"], "HOME": home, "MCP_INSPECTOR_SECRET_STORE": "memory"}
            command = [*self.command, *arguments, "--format", "json"]
            return subprocess.run(
                command,
                stdin=subprocess.DEVNULL,
                capture_output=True,
                text=True,
                timeout=300,
                cwd=home,
                env=env,
            )


def _complaint(done: subprocess.CompletedProcess[str]) -> str:
    try:
        return json.loads(done.stderr.splitlines()[-1])["error"]["message"]
    except (IndexError, KeyError, TypeError, ValueError):
        return done.stderr.strip() or f"exit status {done.returncode}"
