"""A server on ``mcp`` 2.x or, with ``fastmcp`` as the first argument, on that. A port makes it HTTP."""

import sys

port = int(sys.argv[-1]) if sys.argv[-1].isdigit() else None
if "fastmcp" in sys.argv:
    from fastmcp import FastMCP

    server, options = FastMCP("notes", version="1.0.0"), {"show_banner": False}
else:
    from mcp.server.mcpserver import MCPServer

    server, options = MCPServer("notes", version="1.0.0", log_level="ERROR"), {}


@server.tool()
def add(a: int, b: int) -> int:
    return a + b


@server.resource("note://first")
def first() -> str:
    return "Buy milk."


@server.prompt()
def summarize(style: str = "short") -> str:
    return f"Summarize my notes, {style}."


if port:
    server.run("streamable-http", host="127.0.0.1", port=port, **options)
else:
    server.run(**options)
