// The peer as a Streamable HTTP server.

const streams = []; // the open responses, newest first, each named by its request's id or GET

const peer = createServer(async (req, res) => {
  const text = Buffer.concat(await req.toArray()).toString();
  const body = text ? JSON.parse(text) : undefined;
  note("request", { method: req.method, url: `http://${req.headers.host}${req.url}`, headers: req.headers, body }); // if request
  if (text) note("received", body);
  const asks = typeof body?.method === "string" && "id" in body;
  const plain = asks ? { error: { code: -32601, message: "Method not found" } } : { status: text ? 202 : 405 };
  const { result, error, status, headers, stream } = answers[body?.method ?? req.method] ?? plain; // unless turns
  const { result, error, status, headers, stream } = inTurn(answers[body?.method ?? req.method]) ?? plain; // if turns
  const response = asks && (result !== undefined || error !== undefined) && { jsonrpc: "2.0", id: body.id, result, error };
  if (response) note("sent", response);
  if (status || (response && !stream)) {
    res.writeHead(status ?? 200, { ...(response && { "content-type": "application/json" }), ...headers });
    return res.end(response ? JSON.stringify(response) : undefined);
  }
  res.setHeaders(new Map(Object.entries({ "content-type": "text/event-stream", ...headers })));
  if (response) return res.end(`data: ${JSON.stringify(response)}\n\n`);
  if (stream) res.flushHeaders();
  const name = asks ? body.id : req.method;
  streams.unshift({ name, res });
  res.on("close", () => res.writableEnded || note("ended", { to: name })); // if ended
});
await once(peer.listen(0, "127.0.0.1"), "listening");
const url = "http://127.0.0.1:" + peer.address().port + "/mcp";

/** The stream of that name, or else the latest held request's, or else the GET stream. */
function streamOf(name) {
  const open = streams.filter(({ res }) => !res.writableEnded && !res.destroyed);
  return name === undefined ? (open.find((one) => one.name !== "GET") ?? open[0]) : open.find((one) => one.name === name);
}

async function write(event, via) {
  const stream = await until(() => streamOf(via));
  stream.res.write(event);
  return stream;
}

async function send(message, via) {
  const replies = Object(message) === message && !Array.isArray(message) && !("method" in message);
  if (replies && via === undefined && streams.some((one) => one.name === message.id)) {
    if (!streamOf((via = message.id))) return; // the client has left that stream
  }
  note("sent", message);
  const { name, res } = await write(`data: ${JSON.stringify(message)}\n\n`, via);
  if (replies && name === message.id) res.end();
}
