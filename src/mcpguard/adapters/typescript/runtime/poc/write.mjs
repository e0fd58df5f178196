// Answers with the text of a PoC for the two runs that poc.py sends.
import { readFileSync } from "node:fs";
import { answer } from "../answer.mjs";
import { application } from "../application/application.mjs";
import { EXPORTED_AS, moduleOf } from "../application/imports.mjs";
import { lacksCapability } from "../application/instance.mjs";
import { applicationSnippets, setting } from "../application/setting.mjs";
import { merge } from "../code/merge.mjs";
import { print } from "../code/print.mjs";
import { readSnippets, usedBy } from "../code/snippets.mjs";
import { BLANK, Code, block, isObject, js, namesIn, raw } from "../code/tree.mjs";
import { generation, traits } from "../sdk.mjs";
import { condition, kept, standardHeaders, steps, takesEnds } from "./steps.mjs";

const { tag, runs: tagged, needs, ...finding } = JSON.parse(readFileSync(0, "utf8"));
const { role, revision, transport } = finding;
const peer = transport === "stdio" ? "stdio" : role === "server" ? "http-client" : "http-server";
let big = false;

/** An application gets large integers as JSON.parse gives them, and the peer keeps them exact. */
function untag(value, exact) {
  if (Array.isArray(value)) return value.map((item) => untag(item, exact));
  if (!isObject(value)) return value;
  if (Array.isArray(value[tag])) return kept(value[tag]);
  if (tag in value) return (big ||= exact) && exact ? BigInt(value[tag]) : Number(value[tag]);
  const inPeer = (key) => exact && key !== "app" && !(key === "value" && value.verb === "do");
  return Object.fromEntries(Object.entries(value).map(([key, part]) => [key, untag(part, inPeer(key))]));
}

const runs = untag(tagged, true);
const actions = runs.flatMap((run) => run.actions);
const mentions = (text, ...values) => print(values).includes(text);
const patterns = [runs.map((run) => run.condition), actions.filter(({ verb }) => verb === "await")];

function wants() {
  const own = actions.filter(({ verb }) => verb === "do").map(({ value }) => value);
  const inContext = (op) => "progress" in op || !["wait", "release", "cancel"].some((word) => word in op);
  const shared = transport === "http" || revision >= "2026-07-28";
  const [fault, control] = runs.map(({ app }) => print([app.tools, app.prompts, app.resources, Object.keys(app.on)]));
  const asksForCode = mentions("code:", patterns) || mentions("data:", patterns) || needs.refs.length > 0;
  const lists = ["tools/list", "prompts/list", "resources/list", "resources/templates/list"];
  return new Set([
    ...needs.entries.filter((kind) => kind !== "raised" || asksForCode),
    ...needs.words.filter((word) => word === "cancel"),
    ...lists.filter((method) => mentions(method, actions)),
    role === "server" && own.some((op) => (shared ? inContext(op) : "progress" in op)) && "latest",
    (fault !== control || runs.some(({ app }) => lacksCapability(role, app))) && "guard",
    (needs.refs.includes("connect") || mentions("value:", runs.map((run) => run.condition)) || takesEnds(actions, needs.refs)) && "learned",
  ]);
}

const wanted = wants();
const standard = standardHeaders(actions, revision);
const awaited = takesEnds(actions, needs.refs);
const answers = runs.flatMap((run) => Object.values(run.answers));
const turns = answers.some((replies) => replies.length > 1);
const answering = peer !== "http-server" && (answers.length > 0 || role === "client" || needs.words.includes("request"));

function parts(run) {
  const cx = setting({ role, revision, transport, app: run.app }, traits, wanted);
  const table = Object.entries(run.answers).map(([name, replies]) => [name, replies.length === 1 ? replies[0] : replies]);
  return {
    tables: block(
      (answering || peer === "http-server") && js`const answers = ${Object.fromEntries(table)};`,
      peer === "http-client" && js`const standardHeaders = ${standard};`,
    ),
    application: application(cx),
    steps: block(steps(cx, run.actions, { peer, standard, refs: needs.refs, awaited })),
    condition: condition(run.condition),
  };
}

const merged = merge(...runs.map(parts));
const flags = new Set([
  ...wanted,
  ...needs.verbs,
  generation === 1 ? "first" : "second",
  big && "big",
  turns && "turns",
  answering && "answering",
  peer === "http-client" && "httpClient",
  peer === "http-client" && mentions("via:", patterns.flat().map((one) => one.value ?? one)) && "via",
  peer === "stdio" && (role === "client" ? "relayed" : needs.entries.includes("closed") && "exits"),
  actions.some(({ within }) => within !== null) && "within",
]);
const here = (name) => readSnippets(new URL(name, import.meta.url), flags);
const snippets = new Map([...here("snippets.js"), ...here(`${peer}.js`), ...applicationSnippets(flags)]);
const verdict = js`await settle();
  const holds = () => ${merged.condition};
  const held = await until(holds, fault ? 1000 : 10_000);
  for (const entry of log) console.log(fault ? "fault  " : "control", JSON.stringify(entry).slice(0, 300));
  return held;`;
const needed = { stdio: role === "client" ? js`relay, input` : js`input`, "http-server": js`peer` }[peer];
const used = usedBy([merged, verdict, needed, big && js`parse, stringify`], snippets).map(withExactJson);
const isFunction = ({ pieces }) => /^(async )?function /m.test(pieces[0]);

function withExactJson(snippet) {
  const [text] = snippet.pieces;
  return big && !text.includes("of any size") ? new Code([text.replace(/JSON\.(parse|stringify)/g, "$1")], []) : snippet;
}

const run = js`async function run(fault) {
  ${block(
    used.filter((snippet) => !isFunction(snippet)),
    merged.tables,
    BLANK,
    js`// The application`,
    merged.application,
    BLANK,
    js`// The exchange`,
    merged.steps,
    big ? new Code(verdict.pieces.map((piece) => piece.replace("JSON.", "")), verdict.parts) : verdict,
    used.filter(isFunction).map((snippet) => [BLANK, snippet]),
  )}
}`;

const modules = new Map();
for (const name of [...namesIn(run)].sort()) {
  const module = moduleOf(name, generation, role);
  const imported = Object.hasOwn(EXPORTED_AS, name) ? `${EXPORTED_AS[name]} as ${name}` : name;
  if (module) modules.set(module, [...(modules.get(module) ?? []), imported]);
}
const rank = (module) => (module.startsWith("node:") ? 0 : 1);
const sorted = [...modules].sort(([a], [b]) => rank(a) - rank(b) || (a < b ? -1 : 1));
const packages = Object.entries(finding.versions).filter(([name]) => sorted.some(([module]) => `${module}/`.startsWith(`${name}/`)));

const script = block(
  [
    ...finding.comment,
    "",
    `  npm install ${packages.map((pair) => pair.join("@")).join(" ")} && node ${finding.file}`,
    "",
    "It runs a valid exchange as the control, and then the fault. Exit status: 10 gap, 0 conforms, 1 no result.",
  ].map((line) => js`${raw(`// ${line}`.trimEnd())}`),
  sorted.map(([module, names]) => js`import { ${raw(names.join(", "))} } from ${module};`),
  BLANK,
  js`if (!(await run(false))) throw new Error("the control failed, so this run proves nothing");`,
  js`const gap = await run(true);`,
  js`process.stdout.write(gap ? ${`GAP: ${finding.title}\n`} : ${"CONFORMS\n"}, () => process.exit(gap ? 10 : 0));`,
  BLANK,
  run,
);
answer(`${print(script).replace(/ +$/gm, "")}\n`);
