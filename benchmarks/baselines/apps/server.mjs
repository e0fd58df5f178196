// An McpServer with what the official suite asks for: `node server.mjs PORT`.
import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { InMemoryEventStore } from "@modelcontextprotocol/sdk/examples/shared/inMemoryEventStore.js";
import { completable } from "@modelcontextprotocol/sdk/server/completable.js";
import { createMcpExpressApp } from "@modelcontextprotocol/sdk/server/express.js";
import { McpServer, ResourceTemplate } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/streamableHttp.js";
import { SubscribeRequestSchema, UnsubscribeRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import { z } from "zod";
import forms from "./forms.json" with { type: "json" };

const description = "A fixture.";
const data = btoa("opaque");
const text = (text) => ({ type: "text", text });
const image = { type: "image", data, mimeType: "image/png" };
const plain = (uri, text = "text") => ({ uri: String(uri), mimeType: "text/plain", text });
const embedded = (uri = "test://embedded") => ({ type: "resource", resource: plain(uri) });
const address = z.object({ street: z.string(), city: z.string() }).meta({ id: "address" });

function addTools(mcp) {
  const tool = (name, run, inputSchema) =>
    mcp.registerTool(name, { description, inputSchema }, async (...given) => ({
      content: [(await run(...given)) ?? text("done")].flat(),
    }));
  const thrice = async (act) => {
    for (const step of [0, 1, 2]) await act(step).then(() => sleep(50));
  };
  tool("add", ({ a, b }) => text(`${a + b}`), { a: z.int(), b: z.int() });
  tool("json_schema_2020_12_tool", ({ name }) => text(name), z.strictObject({ name: z.string(), address }));
  tool("test_simple_text", () => text("text"));
  tool("test_image_content", () => image);
  tool("test_audio_content", () => ({ type: "audio", data, mimeType: "audio/wav" }));
  tool("test_embedded_resource", () => embedded());
  tool("test_multiple_content_types", () => [text("text"), image, embedded()]);
  tool("test_error_handling", () => Promise.reject(new Error("This tool always fails.")));
  tool("test_tool_with_logging", ({ sessionId }) =>
    thrice((step) => mcp.sendLoggingMessage({ level: "info", data: `step ${step}` }, sessionId)),
  );
  tool("test_tool_with_progress", ({ _meta, sendNotification }) =>
    thrice(async (step) => {
      const params = { progressToken: _meta?.progressToken, progress: step * 50, total: 100 };
      if (params.progressToken !== undefined) await sendNotification({ method: "notifications/progress", params });
    }),
  );
  // This ends well within the retry interval, so a client always comes back after it.
  tool("test_reconnection", ({ closeSSEStream }) => (closeSSEStream?.(), sleep(100)));
  const sample = async ({ prompt }, { requestId }) => {
    const params = { messages: [{ role: "user", content: text(prompt) }], maxTokens: 100 };
    return (await mcp.server.createMessage(params, { relatedRequestId: requestId })).content;
  };
  tool("test_sampling", sample, { prompt: z.string() });
  for (const [name, properties] of Object.entries(forms)) {
    const ask = async ({ message }, { requestId }) => {
      const params = { message, requestedSchema: { type: "object", properties } };
      return text(JSON.stringify(await mcp.server.elicitInput(params, { relatedRequestId: requestId })));
    };
    tool(name, ask, { message: z.string().default("Fill this in.") });
  }
}

function addResources(mcp) {
  const resource = (name, where, read) =>
    mcp.registerResource(name, where, { description }, (...given) => ({ contents: [read(...given)] }));
  resource("text", "test://static-text", (uri) => plain(uri));
  resource("watched", "test://watched-resource", (uri) => plain(uri));
  resource("binary", "test://static-binary", (uri) => ({ uri: uri.href, mimeType: "image/png", blob: data }));
  const template = new ResourceTemplate("test://template/{id}/data", { list: undefined });
  resource("template", template, (uri, { id }) => plain(uri, `data of ${id}`));
  // No resource ever changes.
  for (const schema of [SubscribeRequestSchema, UnsubscribeRequestSchema]) {
    mcp.server.setRequestHandler(schema, () => ({}));
  }
}

function addPrompts(mcp) {
  const prompt = (name, get, argsSchema) =>
    mcp.registerPrompt(name, { description, argsSchema }, (given) => ({
      messages: [{ role: "user", content: get(given) }],
    }));
  const pair = { arg1: completable(z.string(), (value) => [value]), arg2: z.string() };
  prompt("test_simple_prompt", () => text("text"));
  prompt("test_prompt_with_arguments", ({ arg1, arg2 }) => text(`${arg1} and ${arg2}`), pair);
  prompt("test_prompt_with_embedded_resource", (given) => embedded(given.resourceUri), { resourceUri: z.string() });
  prompt("test_prompt_with_image", () => image);
}

const sessions = new Map();

async function open() {
  const capabilities = { logging: {}, resources: { subscribe: true } };
  const mcp = new McpServer({ name: "fixture", version: "1.0.0" }, { capabilities });
  for (const add of [addTools, addResources, addPrompts]) add(mcp);
  const transport = new StreamableHTTPServerTransport({
    sessionIdGenerator: randomUUID,
    onsessioninitialized: (id) => sessions.set(id, transport),
    eventStore: new InMemoryEventStore(),
    retryInterval: 500,
  });
  await mcp.connect(transport);
  return transport;
}

createMcpExpressApp()
  .all("/mcp", async (request, response) => {
    const id = request.headers["mcp-session-id"];
    const transport = id ? sessions.get(id) : await open();
    await (transport ? transport.handleRequest(request, response, request.body) : response.sendStatus(404));
  })
  .listen(Number(process.argv[2]), "127.0.0.1");
