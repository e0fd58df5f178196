// Answers with the text of a PoC for the finding on standard input.
import { readFileSync } from "node:fs";
import { answer } from "../answer.mjs";
import { EXPORTED_AS, moduleOf } from "../application/imports.mjs";
import { print } from "../code/print.mjs";
import { BLANK, block, js, namesIn, raw } from "../code/tree.mjs";
import { traits } from "../sdk.mjs";
import { readQuestion } from "./question.mjs";
import { runFunction } from "./run.mjs";

/** Each module with what is imported from it, Node's own first. */
function importsOf(code, role) {
  const modules = new Map();
  for (const name of [...namesIn(code)].sort()) {
    const module = moduleOf(name, traits.generation, role);
    const imported = Object.hasOwn(EXPORTED_AS, name) ? `${EXPORTED_AS[name]} as ${name}` : name;
    if (module) modules.set(module, [...(modules.get(module) ?? []), imported]);
  }
  const rank = (module) => (module.startsWith("node:") ? 0 : 1);
  return [...modules].sort(([a], [b]) => rank(a) - rank(b) || (a < b ? -1 : 1));
}

/** poc.py has made each of these lines safe for a comment. */
function heading({ comment, versions, file }, imports) {
  const used = Object.entries(versions).filter(([name]) =>
    imports.some(([module]) => `${module}/`.startsWith(`${name}/`)),
  );
  return [
    ...comment,
    "",
    `  npm install ${used.map((pair) => pair.join("@")).join(" ")} && node ${file}`,
    "",
    "It runs a valid exchange as the control, then the fault. Exit status: 10 gap, 0 conforms, 1 no result.",
  ].map((line) => js`${raw(`// ${line}`)}`);
}

const finding = readQuestion(readFileSync(0, "utf8"));
const run = runFunction(finding, traits);
const imports = importsOf(run, finding.role);
const script = block(
  heading(finding, imports),
  imports.map(([module, names]) => js`import { ${raw(names.join(", "))} } from ${module};`),
  BLANK,
  js`if (!(await run(false))) throw new Error("the control failed, so this run proves nothing");`,
  js`const [verdict, status] = (await run(true)) ? [${`GAP: ${finding.title}`}, 10] : ["CONFORMS", 0];`,
  js`process.stdout.write(verdict + ${"\n"}, () => process.exit(status));`,
  BLANK,
  run,
);
answer(`${print(script).replace(/ +$/gm, "")}\n`);
