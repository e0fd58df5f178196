// JavaScript as a tree, in which our own text and a scenario's data never mix.

/** Our own text, with an expression or a `Block` between each two pieces. Any other value is data. */
export class Code {
  constructor(pieces, parts) {
    this.pieces = pieces;
    this.parts = parts;
  }
}

/** Statements, one below the other. */
export class Block {
  constructor(statements) {
    this.statements = statements;
  }
}

/** What the two runs of a PoC have at a place where they differ. */
export class Either {
  constructor(fault, control) {
    this.fault = fault;
    this.control = control;
  }
}

class Raw {
  constructor(text) {
    this.text = text;
  }
}

/** Text that becomes part of a template. Never give it a scenario's data. */
export const raw = (text) => new Raw(text);

/** A template of code. Its later lines are indented relative to its last one. */
export function js(strings, ...values) {
  const margin = /\n( *)[^\n]*$/.exec(strings.join("_"))?.[1] ?? "";
  const [first, ...rest] = strings.map((text) => text.replaceAll(`\n${margin}`, "\n"));
  const code = new Code([first], []);
  values.forEach((value, index) => {
    if (value instanceof Raw) code.pieces.push(code.pieces.pop() + value.text + rest[index]);
    else {
      code.parts.push(value);
      code.pieces.push(rest[index]);
    }
  });
  return code;
}

/** The statements that are there: lists and blocks are spread, and anything falsy is left out. */
export const block = (...statements) =>
  new Block(statements.flat(Infinity).flatMap((one) => (one instanceof Block ? one.statements : one || [])));

export const BLANK = js``;

/** `items` with `separator` between them, in `open` and `close`. */
export const joined = (open, items, separator, close) =>
  new Code(items.length ? [open, ...items.slice(1).map(() => separator), close] : [open + close], items);

/** A call, without the arguments at its end that are undefined. */
export const call = (name, ...values) =>
  joined(`${name}(`, values.slice(0, values.findLastIndex((value) => value !== undefined) + 1), ", ", ")");

export const isObject = (value) => !!value && Object.getPrototypeOf(value) === Object.prototype;

/** An object's entries without those that are undefined. */
export const entriesOf = (object) => Object.entries(object).filter(([, value]) => value !== undefined);

/** The object, or undefined if nothing is in it. */
export const unlessEmpty = (object) => (entriesOf(object).length ? object : undefined);

/** The variables that a tree mentions. */
export function namesIn(tree, found = new Set()) {
  if (tree instanceof Code) {
    const text = tree.pieces.join(" ").replace(/"[^"\n]*"|\/\/ .*|\/\*.*?\*\//g, "");
    for (const [name] of text.matchAll(/(?<![\w$]|[^.]\.)[A-Za-z_]\w*(?![\w:])/g)) found.add(name);
  }
  if (typeof tree === "object" && tree) {
    for (const part of tree instanceof Code ? tree.parts : Object.values(tree)) namesIn(part, found);
  }
  return found;
}
