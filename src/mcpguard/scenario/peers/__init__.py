"""MCPGuard's end of a connection: it acts for a script, and logs what the subject does."""
