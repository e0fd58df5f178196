"""A coding agent as the auditor."""
