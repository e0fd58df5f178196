"""``check --project``: what a server's own files claim, and whether they agree with the specification."""

from mcpguard.check.project.claims import Live
from mcpguard.check.project.run import check_project

__all__ = ["Live", "check_project"]
