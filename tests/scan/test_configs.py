"""Reading each client's format, finding the files, and refusing what is not understood."""

import json

import pytest

from mcpguard.cli import main
from mcpguard.errors import UsageError
from mcpguard.scan.run import scan

LOCAL = {"command": "npx", "args": ["-y", "notes-mcp"]}
URL = "https://wiki.example/mcp"
PLAIN = json.dumps({"mcpServers": {"notes": LOCAL, "wiki": {"type": "http", "url": URL}}}, indent=2)
CODEX = f"""model = "any"

[mcp_servers.notes]  # local
command = "npx"
args = [
  "-y",
  "notes-mcp",
]

[mcp_servers."wiki"]
url = "{URL}"
bearer_token_env_var = "WIKI_TOKEN"
"""
VS_CODE = f"""// Shared with the team
{{
  "inputs": [],
  "servers": {{
    /* "old": {{"command": "gone"}}, */
    "notes": {{"type": "stdio", "command": "npx", "args": ["-y", "notes-mcp",]}},
    "wiki": {{"type": "http", "url": "{URL}"}}, // "quoted
  }},
}}"""
OPEN_CODE = {
    "notes": {"type": "local", "command": ["npx", "-y", "notes-mcp"], "environment": {"PORT": 1}},
    "wiki": {"type": "remote", "url": URL, "oauth": False},
}
FORMATS = {
    "home/.config/Claude/claude_desktop_config.json": ("Claude Desktop", PLAIN),
    "home/.claude.json": ("Claude Code", {"projects": {"/a": {"mcpServers": {}}}, **json.loads(PLAIN)}),
    "project/.mcp.json": ("Claude Code", PLAIN),
    "system/etc/claude-code/managed-mcp.json": ("Claude Code", PLAIN),
    "home/.cursor/mcp.json": ("Cursor", PLAIN),
    "project/.vscode/mcp.json": ("VS Code", VS_CODE),
    "home/.config/Code/User/settings.json": ("VS Code", f'{{"editor.tabSize": 2, "mcp":\n{VS_CODE}}}'),
    "home/.codeium/windsurf/mcp_config.json": (
        "Windsurf",
        {"mcpServers": {"notes": {"command": "npx -y notes-mcp"}, "wiki": {"serverUrl": URL}}},
    ),
    "home/.cline/data/settings/cline_mcp_settings.json": (
        "Cline",
        {"mcpServers": {"notes": {"transport": LOCAL}, "wiki": {"type": "streamableHttp", "url": URL}}},
    ),
    "home/.gemini/settings.json": (
        "Gemini CLI",
        {"mcp": {"excluded": []}, "mcpServers": {"notes": LOCAL, "wiki": {"httpUrl": URL}}},
    ),
    "project/opencode.json": ("OpenCode", {"mcp": OPEN_CODE | {"inherited": {"enabled": True}}}),
    "home/.config/opencode/opencode.jsonc": ("OpenCode", {"mcp": {"servers": OPEN_CODE}}),
    "home/.codex/config.toml": ("Codex", CODEX),
}
EXPECTED = [("notes", "stdio", "npx -y notes-mcp"), ("wiki", "http", URL)]


def servers(report):
    return [(row["server"], row["transport"], row["target"]) for row in report.sections["servers"]]


@pytest.mark.parametrize("name", FORMATS)
def test_each_client_is_found_and_read(name, home, write, monkeypatch):
    monkeypatch.setattr("sys.platform", "linux")
    client, content = FORMATS[name]
    path = write(name, content)
    for report in (scan(), scan([path])):
        assert servers(report) == EXPECTED
        [finding] = report.findings
        assert "notes-mcp" in path.read_text().splitlines()[finding.locations[0].line - 1]
    assert scan().sections["files"][0]["kind"] == f"{client} config"


@pytest.mark.parametrize("text", [PLAIN, VS_CODE, CODEX])
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_on_windows_reads_the_same(text, encoding, write):
    assert servers(scan([write("config", text.replace("\n", "\r\n").encode(encoding))])) == EXPECTED


@pytest.mark.parametrize("key", ["type", "transport", "transportType"])
@pytest.mark.parametrize("name", ["http", "streamable-http", "streamable_http", "StreamableHTTP", "remote"])
def test_every_spelling_of_the_transport(key, name, scan_servers):
    assert servers(scan_servers({"wiki": {key: name, "url": URL}})) == EXPECTED[1:]


@pytest.mark.parametrize(
    ("command", "target"),
    [
        ('node "my server.js" --quiet', "node 'my server.js' --quiet"),
        (r"C:\Program Files\nodejs\node.exe a.js", r"'C:\Program Files\nodejs\node.exe' a.js"),
        ("/opt/My Tools/server --stdio", "'/opt/My Tools/server' --stdio"),
    ],
)
def test_a_whole_command_line(command, target, scan_servers):
    assert servers(scan_servers({"a": {"command": command}})) == [("a", "stdio", target)]


def test_servers_outside_the_usual_table(write):
    claude = write(".claude.json", {"projects": {"/src/shop": {"mcpServers": {"notes": LOCAL}}}})
    gemini = write(".gemini/settings.json", {"mcp": {"serverCommand": "npx -y notes-mcp"}})
    report = scan([claude, gemini])
    assert [name for name, *_ in servers(report)] == ["shop/notes", "mcp"]
    assert len(report.findings) == 2


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('{"mcpServers": {', "not valid JSON"),
        ("", "not a client config"),
        ("[1]", "not a client config"),
        ({"name": "a package"}, "not a client config"),
        ({"mcpservers": {"a": LOCAL}}, "where no known client reads them"),
        ({"mcpServers": [LOCAL]}, "must be an object that maps names"),
        ({"mcpServers": {"a": {"cmd": "x"}}}, r":3: mcpServers.a has neither a command nor a URL"),
        ({"mcpServers": {"a": {"command": "x", "args": "-y"}}}, "args must be a list"),
        ({"mcpServers": {"a": {"command": "x", "env": ["A=1"]}}}, "env must be an object"),
        ({"mcpServers": {"a": {"type": "pigeon", "url": URL}}}, "unknown transport, 'pigeon'"),
        ({"mcpServers": {f"s{n}": LOCAL for n in range(1001)}}, "more than 1,000 servers"),
        ({"tools": [{"name": "a"}] * 5001}, "more than 5,000 tools"),
        ({"tools": [3]}, "must be a tool"),
        pytest.param("[" * 5000 + "]" * 5000, "nested more than", id="deep"),
        (b"\xff\x00\xff", "not UTF-8"),
    ],
)
def test_what_is_not_understood_is_an_error(content, cause, write):
    with pytest.raises(UsageError, match=cause):
        scan([write("config.json", content)])


def test_finding_nothing_is_an_error(home):
    with pytest.raises(UsageError, match="found no client config"):
        scan()


def test_a_damaged_file_that_was_found_costs_only_itself(home, write, capsys):
    write("home/.cursor/mcp.json", "{")
    write("project/.mcp.json", PLAIN)
    write("project/.vscode/settings.json", {"editor.tabSize": 2})
    assert main(["scan", "--format", "json"]) == 3
    report = json.loads(capsys.readouterr().out)
    assert len(report["servers"]) == 2
    assert [error.split()[0] for error in report["errors"]] == ["~/.cursor/mcp.json"]


def test_a_folder_is_searched_as_a_home_from_any_system(home, write, tmp_path):
    write("backup/Library/Application Support/Claude/claude_desktop_config.json", PLAIN)
    assert servers(scan([tmp_path / "backup"])) == EXPECTED
