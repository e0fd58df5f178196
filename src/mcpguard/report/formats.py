"""The output formats. Each is the function ``render`` of the module that bears its name."""

import importlib
from typing import Literal, get_args

from mcpguard.model import Report

Format = Literal["text", "json", "sarif", "junit", "markdown", "html"]
FORMATS: tuple[Format, ...] = get_args(Format)


def render(report: Report, format: Format = "text", *, color: bool = False) -> str:
    """``report`` in a format. ``color`` adds terminal colors to ``text``."""
    module = importlib.import_module(f"mcpguard.report.{format}")
    rendered: str = module.render(report, color=color) if format == "text" else module.render(report)
    return rendered
