"""What git knows about a checkout."""

from pathlib import Path

from mcpguard.wire.process import Command, CommandError, run


def commit_of(folder: Path) -> str | None:
    """None unless ``folder`` is the root of a git repository with a commit."""
    return ask_git(folder, "rev-parse", "HEAD")


def ask_git(folder: Path, *arguments: str) -> str | None:
    if not (folder / ".git").exists():
        return None
    argv = ["git", "-c", f"safe.directory={folder}", *arguments]
    try:
        done = run(Command(argv, cwd=folder), timeout=30)
    except CommandError:
        return None
    return done.stdout.strip() if done.status == 0 else None
