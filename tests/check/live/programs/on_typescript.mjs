// A server on the TypeScript SDK 2.x, on stdio or on the port that is its argument.
import { createServer } from "node:http";
import { localhostOriginValidation, toNodeHandler } from "@modelcontextprotocol/node";
import { McpServer, createMcpHandler } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import * as z from "zod";

function notes() {
  const server = new McpServer({ name: "notes", version: "1.0.0" });
  server.registerTool("add", { inputSchema: z.object({ a: z.number(), b: z.number() }) }, ({ a, b }) => ({
    content: [{ type: "text", text: String(a + b) }],
  }));
  server.registerResource("first", "note://first", {}, (uri) => ({ contents: [{ uri: uri.href, text: "Buy milk." }] }));
  server.registerPrompt("summarize", {}, () => ({
    messages: [{ role: "user", content: { type: "text", text: "Summarize my notes." } }],
  }));
  return server;
}

if (process.argv[2]) {
  const [allowed, handle] = [localhostOriginValidation(), toNodeHandler(createMcpHandler(notes))];
  createServer((request, response) => allowed(request, response) && handle(request, response)).listen(
    Number(process.argv[2]),
    "127.0.0.1",
  );
} else {
  serveStdio(notes);
}
