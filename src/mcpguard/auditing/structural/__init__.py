"""The structural track: each constraint of the schema, put to an SDK on the wire."""

from mcpguard.auditing.structural.planning import plan

__all__ = ["plan"]
