// Answers with the protocol revisions that the SDK supports.
import { answer } from "./answer.mjs";
import { generation, load } from "./sdk.mjs";

const revisions = new Set();
for (const module of generation === 1 ? ["sdk/types.js"] : ["server", "server/stdio", "client"]) {
  const sdk = await load(`@modelcontextprotocol/${module}`);
  for (const revision of sdk?.SUPPORTED_PROTOCOL_VERSIONS ?? []) revisions.add(String(revision));
  // The exported list holds only the revisions that have a handshake.
  if (sdk?.serveStdio || sdk?.Client?.prototype.discover) revisions.add("2026-07-28");
}
answer([...revisions].sort());
