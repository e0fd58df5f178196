"""A FastMCP server with what the official suite asks for: ``python server.py PORT``."""

import json
import sys
from pathlib import Path

import anyio
from mcp import types
from mcp.server.fastmcp import Audio, Context, FastMCP, Image
from mcp.server.fastmcp.prompts.base import UserMessage
from mcp.server.fastmcp.tools import Tool
from mcp.server.streamable_http import EventMessage, EventStore
from pydantic import BaseModel

FORMS = json.loads(Path(__file__).with_name("forms.json").read_text())
BYTES = b"opaque"
IMAGE = Image(data=BYTES, format="png").to_image_content()


class Events(EventStore):
    def __init__(self):
        self.events = []

    async def store_event(self, stream_id, message):
        self.events.append((stream_id, message))
        return str(len(self.events))

    async def replay_events_after(self, last_event_id, send_callback):
        seen = int(last_event_id)
        resumed = self.events[seen - 1][0]
        for number, (stream, message) in enumerate(self.events[seen:], seen + 1):
            if stream == resumed and message:
                await send_callback(EventMessage(message, str(number)))
        return resumed


class Address(BaseModel):
    street: str
    city: str


def json_schema_2020_12_tool(name: str, address: Address) -> str:
    """Has a schema with definitions."""
    return name


with_schema = Tool.from_function(json_schema_2020_12_tool)
with_schema.parameters = {
    "$schema": "https://json-schema.org/draft/2020-12/schema",
    "type": "object",
    "$defs": {"address": Address.model_json_schema()},
    "properties": {"name": {"type": "string"}, "address": {"$ref": "#/$defs/address"}},
    "additionalProperties": False,
}
mcp = FastMCP("fixture", port=int(sys.argv[1]), tools=[with_schema], event_store=Events(), retry_interval=500)


def tool(function):
    return mcp.tool(description="A fixture.")(function)


def embedded(uri="test://embedded"):
    contents = types.TextResourceContents(uri=uri, mimeType="text/plain", text="text")
    return types.EmbeddedResource(type="resource", resource=contents)


def constant(value):
    return lambda: value


for name, content in {
    "test_simple_text": "text",
    "test_image_content": IMAGE,
    "test_audio_content": Audio(data=BYTES, format="wav"),
    "test_embedded_resource": embedded(),
    "test_multiple_content_types": ["text", IMAGE, embedded()],
}.items():
    mcp.add_tool(constant(content), name, description="A fixture.")


def asking(properties):
    async def ask(ctx: Context, message: str = "Fill this in.") -> str:
        schema = {"type": "object", "properties": properties}
        return (await ctx.session.elicit_form(message, schema, ctx.request_id)).model_dump_json()

    return ask


for name, properties in FORMS.items():
    mcp.add_tool(asking(properties), name, description="A fixture.")


@tool
def add(a: int, b: int) -> int:
    return a + b


@tool
def test_error_handling() -> str:
    raise ValueError("This tool always fails.")


@tool
async def test_tool_with_logging(ctx: Context) -> str:
    for step in range(3):
        await ctx.info(f"step {step}")
        await anyio.sleep(0.05)
    return "done"


@tool
async def test_tool_with_progress(ctx: Context) -> str:
    for progress in (0, 50, 100):
        await ctx.report_progress(progress, 100)
        await anyio.sleep(0.05)
    return "done"


@tool
async def test_sampling(prompt: str, ctx: Context) -> str:
    message = types.SamplingMessage(role="user", content=types.TextContent(type="text", text=prompt))
    return (await ctx.session.create_message([message], max_tokens=100)).model_dump_json()


@tool
async def test_reconnection(ctx: Context) -> str:
    # This ends well within the retry interval, so a client always comes back after it.
    await ctx.close_sse_stream()
    await anyio.sleep(0.1)
    return "done"


mcp.resource("test://static-text", name="text")(constant("text"))
mcp.resource("test://watched-resource", name="watched")(constant("text"))
mcp.resource("test://static-binary", name="binary", mime_type="image/png")(constant(BYTES))
mcp.resource("test://template/{id}/data", name="template")(lambda id: f"data of {id}")

for name, prompt in {
    "test_simple_prompt": constant("text"),
    "test_prompt_with_arguments": lambda arg1, arg2: f"{arg1} and {arg2}",
    "test_prompt_with_embedded_resource": lambda resourceUri: UserMessage(embedded(resourceUri)),
    "test_prompt_with_image": constant(UserMessage(IMAGE)),
}.items():
    mcp.prompt(name, description="A fixture.")(prompt)


@mcp.completion()
async def complete(ref, argument, context):
    return types.Completion(values=[argument.value])


# FastMCP has no subscriptions, so these go on the low-level server beneath it.
@mcp._mcp_server.subscribe_resource()
async def subscribe(uri):
    """No resource ever changes."""


mcp._mcp_server.unsubscribe_resource()(subscribe)
mcp.run("streamable-http")
