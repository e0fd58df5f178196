"""The adapter for the Python SDK, ``mcp`` 1.x and 2.x."""
