// From a tree to its text. Data only ever becomes a literal.
import { Block, Code, Either, entriesOf } from "./tree.mjs";

const WIDTH = 116;
const escape = (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`;

function string(text) {
  const [run, char] = /(.)\1{99,}/s.exec(text.slice(0, 1000)) ?? [];
  if (run === undefined) return JSON.stringify(text).replace(/[^ -~]/g, escape);
  const start = text.indexOf(run);
  let end = start;
  while (text[end] === char) end++;
  const around = (part) => (part ? [string(part)] : []);
  const repeated = `${string(char)}.repeat(${end - start})`;
  return [...around(text.slice(0, start)), repeated, ...around(text.slice(end))].join(" + ");
}

function key(name) {
  if (name === "__proto__") return `["__proto__"]`;
  if (/^[A-Za-z_$][\w$]{0,98}$/.test(name)) return name;
  return string(name).includes(".repeat(") ? `[${string(name)}]` : string(name);
}

/** A place on a line. With `flat`, literals stay on it however long they are. */
const at = (margin, column, flat = false) => ({ margin, column, flat });
const after = (place, text) => ({ ...place, column: place.column + text.length });

function member([name, value], place) {
  if (value instanceof Either && (value.fault === undefined || value.control === undefined)) {
    const [test, present] = value.fault === undefined ? ["!fault", value.control] : ["fault", value.fault];
    const head = `...(${test} && `;
    return `${head}${print(Object.fromEntries([[name, present]]), after(place, head))})`;
  }
  const text = print(value, after(place, `${key(name)}: `));
  return value instanceof Code && text === name ? name : `${key(name)}: ${text}`;
}

function collection(value, place) {
  const list = Array.isArray(value);
  const [items, show] = list ? [value, print] : [entriesOf(value), member];
  if (!items.length) return list ? "[]" : "{}";
  const inside = items.map((item) => show(item, { ...place, flat: true })).join(", ");
  const flat = list ? `[${inside}]` : `{ ${inside} }`;
  if (place.flat || (place.column + flat.length <= WIDTH && !flat.includes("\n"))) return flat;
  const margin = `${place.margin}  `;
  const rows = items.map((item) => `${margin}${show(item, at(margin, margin.length))},\n`).join("");
  return list ? `[\n${rows}${place.margin}]` : `{\n${rows}${place.margin}}`;
}

function either({ fault, control }, place) {
  const flat = `fault ? ${print(fault, { ...place, flat: true })} : ${print(control, { ...place, flat: true })}`;
  if (place.flat || (place.column + flat.length <= WIDTH && !flat.includes("\n"))) return flat;
  const margin = `${place.margin}  `;
  const arm = (value) => print(value, at(`${margin}  `, margin.length + 2));
  return `fault\n${margin}? ${arm(fault)}\n${margin}: ${arm(control)}`;
}

function template({ pieces, parts }, place) {
  let text = "";
  pieces.forEach((piece, index) => {
    text += piece.replaceAll("\n", `\n${place.margin}`);
    if (index === parts.length) return;
    const line = text.includes("\n") ? text.slice(text.lastIndexOf("\n") + 1) : undefined;
    const here = line === undefined ? after(place, text) : at(/^ */.exec(line)[0], line.length, place.flat);
    const part = print(parts[index], here);
    const alone = /([(]|, |= |=> |return )$/.test(text) && /^[,;)]/.test(pieces[index + 1] || ";");
    if (!part && line?.trim() === "") text = text.slice(0, -line.length - 1);
    text += parts[index] instanceof Either && !alone ? `(${part})` : part;
  });
  return text;
}

export function print(tree, place = at("", 0)) {
  if (tree instanceof Code) return template(tree, place);
  if (tree instanceof Either) return either(tree, place);
  if (tree instanceof Block) return tree.statements.map((one) => print(one, place)).join(`\n${place.margin}`);
  if (typeof tree === "string") return string(tree);
  if (typeof tree === "bigint") return `${tree}n`;
  return typeof tree === "object" && tree ? collection(tree, place) : String(tree);
}
