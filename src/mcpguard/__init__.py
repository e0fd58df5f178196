"""MCPGuard's public API. Nothing outside this module's ``__all__`` is public."""

from mcpguard.errors import MCPGuardError, RunError, UsageError
from mcpguard.model import Check, Finding, Report

__version__ = "0.1.0"
__all__ = ["Check", "Finding", "MCPGuardError", "Report", "RunError", "UsageError", "__version__"]
