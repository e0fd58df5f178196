// Runs a PoC as if it lay in a project that has the SDK installed.
import { copyFileSync, mkdirSync, mkdtempSync, rmSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { folders } from "./sdk.mjs";

const project = mkdtempSync(join(tmpdir(), "mcpguard-poc-"));
process.on("exit", () => rmSync(project, { recursive: true, force: true }));
for (const [name, folder] of Object.entries(folders)) {
  const link = join(project, "node_modules", name);
  mkdirSync(dirname(link), { recursive: true });
  symlinkSync(folder, link);
}
copyFileSync(process.argv[2], join(project, "poc.mjs"));
await import(pathToFileURL(join(project, "poc.mjs")));
