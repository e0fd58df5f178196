// The peer as a Streamable HTTP client.

let session;

const exchanges = {};

function post(name, message, headers) {
  note("sent", message);
  exchange(name, "POST", JSON.stringify(message), headers);
}

/** Make a request, and note what comes back under its name. A header that is null is left out. */
function exchange(to, method, body, changed) {
  const all = Object.entries({ ...standardHeaders, "mcp-session-id": session, ...changed });
  const headers = Object.fromEntries(all.filter(([, value]) => value != null));
  const outgoing = request(url, { method, headers, agent: false }, async (response) => {
    if (response.statusCode < 300) session = response.headers["mcp-session-id"] ?? session;
    note("response", { to, status: response.statusCode, headers: response.headers });
    const streamed = response.headers["content-type"]?.includes("text/event-stream");
    let text = "";
    response.setEncoding("utf8").on("data", (chunk) => {
      text += chunk;
      const events = streamed ? text.split(/\r?\n\r?\n/) : [text];
      text = events.pop();
      for (const event of events) {
        const lines = event.split(/\r?\n/);
        const field = (name) => lines.find((line) => line.startsWith(name + ":"))?.replace(/^\w+: ?/, "");
        const [id, retry] = [field("id"), field("retry")]; // if event
        if ((id ?? retry) !== undefined) note("event", { to, id, retry: retry && Number(retry) }); // if event
        if (field("data")) receive(field("data"), to); // if via
        if (field("data")) receive(field("data")); // unless via
      }
    });
    response.on("error", () => {}).on("close", () => {
      if (!streamed && text) receive(text, to); // if via
      if (!streamed && text) receive(text); // unless via
      if (exchanges[to]) note("ended", { to }); // if end
      note("ended", { to }); // unless end
    });
  });
  exchanges[to] = outgoing; // if end
  outgoing.on("error", () => {}).end(body && Buffer.from(body)); // with a string, the head too would be UTF-8
}

function end(name) {
  exchanges[name].destroy();
  delete exchanges[name];
}
