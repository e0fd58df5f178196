// A client on either generation of the TypeScript SDK. It reads a list of visits, and prints what each saw.
const first = process.argv[2].startsWith("1.");
const load = (old, now) => require(`@modelcontextprotocol/${first ? `sdk/${old}.js` : now}`);
const { Client } = load("client/index", "client");
const { StdioClientTransport } = load("client/stdio", "client/stdio");
const { StreamableHTTPClientTransport } = load("client/streamableHttp", "client");

async function run(visit) {
  const capabilities = { sampling: {}, elicitation: { form: {} }, roots: {} };
  const client = new Client({ name: "t", version: "1" }, { capabilities, versionNegotiation: { mode: "auto" } });
  const on = (schema, method, result) =>
    client.setRequestHandler(first ? load("types")[`${schema}RequestSchema`] : method, async () => result);
  on("CreateMessage", "sampling/createMessage", { role: "assistant", model: "m", content: { type: "text", text: "SAMPLED" } });
  on("Elicit", "elicitation/create", { action: "accept", content: { name: "ELICITED" } });
  on("ListRoots", "roots/list", { roots: [] });
  const call = ([name, args], options) => client.callTool({ name, arguments: args }, ...(first ? [undefined] : []), options);

  await client.connect(
    visit.url ? new StreamableHTTPClientTransport(new URL(visit.url)) : new StdioClientTransport(visit.stdio),
  );
  const seen = { progress: 0, results: [], tools: (await client.listTools()).tools.map((tool) => tool.name) };
  if (visit.cancel) {
    const giveUp = new AbortController();
    const options = { signal: giveUp.signal, onprogress: () => giveUp.abort() };
    seen.cancelled = await call(visit.cancel, options).then(() => false, () => giveUp.signal.aborted);
  }
  for (const each of visit.calls) seen.results.push(await call(each, { onprogress: () => seen.progress++ }));
  if (visit.prompt) seen.results.push(await client.getPrompt({ name: visit.prompt }));
  if (visit.resource) seen.results.push(await client.readResource({ uri: visit.resource }));
  await client.transport.terminateSession?.();
  await client.close();
  return seen;
}

(async () => {
  const seen = [];
  for (const visit of JSON.parse(require("node:fs").readFileSync(0, "utf8"))) seen.push(await run(visit));
  console.log(JSON.stringify(seen));
})();
