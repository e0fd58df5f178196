// Answers with the models of the revision that the argument names.
import { readFileSync, readdirSync } from "node:fs";
import { register } from "node:module";
import { pathToFileURL } from "node:url";
import { answer } from "./answer.mjs";
import { folderOf, generation, load } from "./sdk.mjs";
import { modelsOf } from "./shapes.mjs";

// A module that is imported as `URL?NAME` also exports its function NAME, as `exposed`.
const HOOK = `export async function load(url, context, next) {
  const loaded = await next(url, context);
  const name = new URL(url).search.slice(1);
  return name ? { ...loaded, source: loaded.source + "\\nexport { " + name + " as exposed };" } : loaded;
}`;

function schemasIn(exported, wanted = /./) {
  const schemas = Object.entries(exported ?? {}).filter(
    ([name, value]) => value?.safeParse && wanted.test(name),
  );
  return Object.fromEntries(schemas.map(([name, schema]) => [name.replace(/Schema$/, ""), schema]));
}

/** The schemas that 2.x validates a revision with, which it does not export. */
async function privateSchemas(builder) {
  const dist = `${folderOf("server") ?? folderOf("client")}/dist`;
  const declares = (name) =>
    name.endsWith(".mjs") && readFileSync(`${dist}/${name}`, "utf8").includes(`function ${builder}(`);
  const bundle = readdirSync(dist).find(declares);
  return bundle && schemasIn((await import(`${pathToFileURL(`${dist}/${bundle}`)}?${builder}`)).exposed());
}

const homes = generation === 1 ? ["sdk/types.js"] : ["core", "server", "client"];
const exported = await load(`@modelcontextprotocol/${homes.find((home) => folderOf(home.split("/")[0]))}`);
if (generation === 2) register(`data:text/javascript,${encodeURIComponent(HOOK)}`);
const builder = `buildSchemas${process.argv[2] < "2026-07-28" ? 2025 : 2026}`;
const own = generation === 2 && (await privateSchemas(builder));
const built = Object.entries(own ? modelsOf(own) : {}).map(([name, model]) => [name, { ...model, builder }]);
// The transports check the envelope with the exported schemas in every revision.
answer({ ...Object.fromEntries(built), ...modelsOf(schemasIn(exported, own ? /^JSONRPC/ : /./)) });
