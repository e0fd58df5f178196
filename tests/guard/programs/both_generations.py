"""A server on ``mcp`` 2.x, on stdio or on the port that is its argument."""

import sys
from typing import Annotated

import anyio
from mcp.server.mcpserver import Context, Elicit, MCPServer, Resolve, Sample
from mcp.types import CreateMessageResult, SamplingMessage, TextContent
from pydantic import BaseModel

server = MCPServer("both-generations", log_level="ERROR")


class Person(BaseModel):
    name: str


def who() -> Elicit[Person]:
    return Elicit("Who?", Person)


def what() -> Sample:
    return Sample([SamplingMessage(role="user", content=TextContent(type="text", text="?"))], max_tokens=9)


@server.tool()
def ask(person: Annotated[Person, Resolve(who)], said: Annotated[CreateMessageResult, Resolve(what)]) -> str:
    return f"{person.name} {said.content.text}"


@server.tool()
async def count(steps: int, context: Context) -> int:
    for step in range(steps):
        await context.report_progress(step, steps)
        await anyio.sleep(0.05)
    return steps


if len(sys.argv) > 1:
    server.run("streamable-http", host="127.0.0.1", port=int(sys.argv[1]))
else:
    server.run()
