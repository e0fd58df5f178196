"""A client on either generation of the Python SDK. It reads a list of visits, and prints what each saw."""

import contextlib
import json
import sys

import anyio
import mcp
from mcp import types


async def sample(context, params):
    return types.CreateMessageResult(role="assistant", model="m", content={"type": "text", "text": "SAMPLED"})


async def elicit(context, params):
    return types.ElicitResult(action="accept", content={"name": "ELICITED"})


async def roots(context):
    return types.ListRootsResult(roots=[])


@contextlib.asynccontextmanager
async def connect(visit):
    callbacks = {"sampling_callback": sample, "elicitation_callback": elicit, "list_roots_callback": roots}
    server = visit.get("url") or mcp.StdioServerParameters(**visit["stdio"])
    if hasattr(mcp, "Client"):
        async with mcp.Client(server, **callbacks) as client:
            yield client
        return
    from mcp.client.streamable_http import streamable_http_client

    transport = streamable_http_client if "url" in visit else mcp.stdio_client
    async with transport(server) as streams, mcp.ClientSession(*streams[:2], **callbacks) as session:
        await session.initialize()
        yield session


async def cancel(client, name, arguments):
    """Give the call up at its first progress. 1.x leaves telling the server to the application."""
    id = getattr(client, "_request_id", None)

    async def give_up(*progress):
        scope.cancel()

    with anyio.CancelScope() as scope:
        await client.call_tool(name, arguments, progress_callback=give_up)
    if id is not None:
        note = types.CancelledNotification(params={"requestId": id})
        await client.send_notification(types.ClientNotification(note))
    return scope.cancelled_caught


async def run(visit):
    seen = {"progress": 0}

    async def count(*progress):
        seen["progress"] += 1

    async with connect(visit) as client:
        seen["tools"] = [tool.name for tool in (await client.list_tools()).tools]
        if "cancel" in visit:
            seen["cancelled"] = await cancel(client, *visit["cancel"])
        results = [await client.call_tool(*call, progress_callback=count) for call in visit["calls"]]
        if "prompt" in visit:
            results.append(await client.get_prompt(visit["prompt"]))
        if "resource" in visit:
            results.append(await client.read_resource(visit["resource"]))
    return seen | {"results": [result.model_dump(mode="json", by_alias=True) for result in results]}


print(json.dumps([anyio.run(run, visit) for visit in json.load(sys.stdin)]))
