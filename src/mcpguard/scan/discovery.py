"""Where each client keeps its servers."""

import glob
import os
import sys
from collections.abc import Iterator, Mapping
from fnmatch import fnmatch
from pathlib import Path

SYSTEM_ROOT = Path("/")

_PROJECT = {
    "Claude Code": [".mcp.json"],
    "Cursor": [".cursor/mcp.json"],
    "VS Code": [
        ".vscode/mcp.json",
        ".vscode/settings.json",
        ".devcontainer/devcontainer.json",
        "*.code-workspace",
    ],
    "Gemini CLI": [".gemini/settings.json"],
    "OpenCode": ["opencode.json", "opencode.jsonc", ".opencode/opencode.json", ".opencode/opencode.jsonc"],
    "Codex": [".codex/config.toml"],
}
_BY_PATH = {
    "*/claude_desktop_config.json": "Claude Desktop",
    "*/.claude.json": "Claude Code",
    "*/managed-mcp.json": "Claude Code",
    "*/cline_mcp_settings.json": "Cline",
    "*/mcp_config.json": "Windsurf",
    "*/Code*/User/*.json": "VS Code",
    **{f"*/{pattern}": client for client, patterns in _PROJECT.items() for pattern in patterns},
}


def client_of(path: Path) -> str | None:
    """The client that a file belongs to, by its name and folder."""
    return next((client for pattern, client in _BY_PATH.items() if fnmatch(path.as_posix(), pattern)), None)


def _user_places(home: Path, env: Mapping[str, str], platform: str) -> Iterator[tuple[str, Path, str]]:
    """Each client, a folder, and a pattern for the files in it."""

    def folder(variable: str, default: Path) -> Path:
        return Path(env[variable]) if env.get(variable) else default

    xdg = folder("XDG_CONFIG_HOME", home / ".config")
    apps = {
        "darwin": home / "Library/Application Support",
        "win32": folder("APPDATA", home / "AppData/Roaming"),
    }.get(platform, xdg)
    yield "Claude Desktop", apps, "Claude/claude_desktop_config.json"
    yield "Claude Code", folder("CLAUDE_CONFIG_DIR", home), ".claude.json"
    yield "Cursor", home, ".cursor/mcp.json"
    for user in (apps / "Code/User", apps / "Code - Insiders/User", home / ".vscode-server/data/User"):
        for pattern in ("mcp.json", "settings.json", "profiles/*/mcp.json"):
            yield "VS Code", user, pattern
    yield "VS Code", folder("COPILOT_HOME", home / ".copilot"), "mcp-config.json"
    yield "Windsurf", home, ".codeium/windsurf*/mcp_config.json"
    yield "Windsurf", home, ".codeium/mcp_config.json"
    for editors in (apps, home / ".vscode-server"):
        yield "Cline", editors, "*/User/globalStorage/saoudrizwan.claude-dev/settings/cline_mcp_settings.json"
    yield "Cline", home, ".cline/data/settings/cline_mcp_settings.json"
    yield "Gemini CLI", home, ".gemini/settings.json"
    yield "Gemini CLI", home, ".gemini/extensions/*/gemini-extension.json"
    yield "OpenCode", xdg, "opencode/opencode.json"
    yield "OpenCode", xdg, "opencode/opencode.jsonc"
    yield "Codex", folder("CODEX_HOME", home / ".codex"), "config.toml"
    for client, variable in (("OpenCode", "OPENCODE_CONFIG"), ("Cline", "CLINE_MCP_SETTINGS_PATH")):
        if env.get(variable):
            yield client, Path(env[variable]).parent, glob.escape(Path(env[variable]).name)


def _system_places(platform: str) -> Iterator[tuple[str, Path, str]]:
    """The files that an administrator manages."""
    mac = platform == "darwin"
    shared = SYSTEM_ROOT / {"darwin": "Library/Application Support", "win32": "ProgramData"}.get(
        platform, "etc"
    )
    claude = SYSTEM_ROOT / "Program Files" if platform == "win32" else shared
    yield (
        "Claude Code",
        claude,
        f"{'ClaudeCode' if mac or platform == 'win32' else 'claude-code'}/managed-mcp.json",
    )
    for name in ("settings.json", "system-defaults.json"):
        yield "Gemini CLI", shared, f"{'GeminiCli' if mac else 'gemini-cli'}/{name}"
    for name in ("opencode.json", "opencode.jsonc"):
        yield "OpenCode", shared, f"opencode/{name}"
    yield "Codex", SYSTEM_ROOT, "etc/codex/config.toml"


def _existing(places: list[tuple[str, Path, str]]) -> dict[Path, str]:
    found: dict[Path, tuple[Path, str]] = {}
    for client, folder, pattern in places:
        for path in sorted(folder.glob(pattern)):
            if path.is_file():
                found.setdefault(path.resolve(), (path, client))
    return dict(found.values())


def _project_places(folder: Path) -> list[tuple[str, Path, str]]:
    return [(client, folder, pattern) for client, patterns in _PROJECT.items() for pattern in patterns]


def discover_in(folder: Path) -> dict[Path, str]:
    """The configs of a project, or of a home folder from any system, each with its client."""
    homes = [
        place for platform in ("linux", "darwin", "win32") for place in _user_places(folder, {}, platform)
    ]
    return _existing(_project_places(folder) + homes)


def discover() -> dict[Path, str]:
    """The configs of the working folder, the user and the system, each with its client."""
    user = _user_places(Path.home(), os.environ, sys.platform)
    return _existing([*_project_places(Path.cwd()), *user, *_system_places(sys.platform)])
