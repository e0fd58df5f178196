from pathlib import Path
from typing import Annotated

import typer

from mcpguard.auditing.audit import TRACKS, Options, audit
from mcpguard.cli.reporting import Shared, reporting
from mcpguard.model import Report, Track

TARGET = typer.Argument(
    metavar="TARGET",
    help="pypi:NAME[==VERSION], npm:NAME[@VERSION], a source checkout, a virtual environment "
    "or a folder with node_modules.",
)


@reporting
def command(
    target: Annotated[str, TARGET],
    shared: Shared,
    track: Annotated[Track | None, typer.Option(help="Run one track. By default both run.")] = None,
    rules: Annotated[
        list[str] | None,
        typer.Option(metavar="GLOB", help="Make only the checks whose rule or id matches. Repeatable."),
    ] = None,
    scenarios: Annotated[
        list[Path] | None, typer.Option(metavar="DIR", help="Add a folder of your own scenarios. Repeatable.")
    ] = None,
    library: Annotated[bool, typer.Option(help="Run the scenarios that come with MCPGuard.")] = True,
    pocs: Annotated[Path | None, typer.Option(metavar="DIR", help="Write each finding's PoC here.")] = None,
    verify_pocs: Annotated[bool, typer.Option("--verify-pocs", help="Run each PoC.")] = False,
) -> Report:
    """Find what an SDK does not enforce, and prove each gap. This runs the SDK's code."""
    options = Options(
        tracks=[track] if track else TRACKS,
        revisions=shared.revisions,
        rules=rules or (),
        library=library,
        scenarios=scenarios or (),
        pocs=pocs,
        verify_pocs=verify_pocs,
        offline=shared.offline,
    )
    return audit(target, shared.spec(), options, shared.progress)
