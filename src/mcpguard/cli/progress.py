"""The progress bar."""

import contextlib
import sys
from collections.abc import Iterator

from mcpguard.model import Progress, no_progress
from mcpguard.text import printable


@contextlib.contextmanager
def progress_bar() -> Iterator[Progress]:
    """Show the current stage on standard error, if that is a terminal, and leave nothing behind."""
    if not sys.stderr.isatty():
        yield no_progress
        return
    from rich import console, progress

    bar = progress.Progress(
        progress.SpinnerColumn(),
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.TextColumn("{task.fields[count]}"),
        progress.TimeElapsedColumn(),
        console=console.Console(stderr=True),
        transient=True,
        redirect_stdout=False,
    )
    task = bar.add_task("starting", total=None, count="")

    def show(stage: str, done: int, total: int) -> None:
        count = f"{done:,}/{total:,}" if total else f"{done:,}" if done else ""
        # A share below 1, because a bar that was once full stops its clock and spinner for good.
        share = min(done / total, 0.999) if total else 0
        bar.update(task, description=printable(stage), completed=share, total=1, count=count)

    with bar:
        yield show
