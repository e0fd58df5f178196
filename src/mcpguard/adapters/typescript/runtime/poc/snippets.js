// What every PoC may use. `function` declarations go after the steps, and the rest before the application.

const log = [];

const note = (kind, value, _, beside) => log.push({ [kind]: value, ...beside }); // if via
const note = (kind, value) => log.push({ [kind]: value }); // unless via

const got = {}; // what the steps waited for

const taken = new Set();

const seen = (pattern) => log.some((entry) => matches(pattern, entry));

const any = (value) => value !== undefined;

const absent = (value) => value === undefined;

const not = (pattern) => (value) => !matches(pattern, value);

const oneOf = (patterns) => (value) => patterns.some((pattern) => matches(pattern, value));

const has = (pattern) => (value) => Array.isArray(value) && value.some((item) => matches(pattern, item));

const noMoreThan = (pattern) => (value) => matches(pattern, value) && Object.keys(value).every((key) => key in pattern);

const regex = (source) => (value) => typeof value === "string" && new RegExp(source).test(value);

const range = (low, high) => (value) => typeof value === "number" && low <= value && value <= high;

const exactly = (wanted) => (value) => any(value) && isDeepStrictEqual(wanted, parse(stringify(value))); // if big
const exactly = (wanted) => (value) => any(value) && isDeepStrictEqual(wanted, JSON.parse(JSON.stringify(value))); // unless big

function inOrder(...patterns) {
  return log.reduce((rest, entry) => (rest.length && matches(rest[0], entry) ? rest.slice(1) : rest), patterns).length === 0;
}

/** Wait for an entry that no earlier step has taken. */
async function next(...patterns) {
  const found = await within(10_000, ...patterns); // if within
  if (found === undefined) throw new Error(`nothing like ${inspect(patterns, { depth: 9 })} came`); // if within
  return found; // if within
  const entry = await until(() => log.find((one) => !taken.has(one) && patterns.some((p) => matches(p, one)))); // unless within
  if (!entry) throw new Error(`nothing like ${inspect(patterns, { depth: 9 })} came`); // unless within
  taken.add(entry); // unless within
  return Object.values(entry)[0]; // unless within
}

async function within(ms, ...patterns) {
  const entry = await until(() => log.find((one) => !taken.has(one) && patterns.some((p) => matches(p, one))), ms);
  taken.add(entry);
  return entry && Object.values(entry)[0];
}

/** Wait until nothing has happened for a while. */
async function settle() {
  for (let length; length !== log.length; await until(() => length !== log.length, 300)) length = log.length; // unless relayed
  for (let length; length !== log.length; await until(() => length !== log.length, 600)) length = log.length; // if relayed
}

/** It counts turns of the event loop, so a busy machine gets more time. */
async function until(test, ms = 10_000) {
  for (let waited = 0; !test() && waited < ms; waited += 10) await sleep(10);
  return test();
}

/** An object matches one that has at least its keys. */
function matches(pattern, value) {
  if (typeof pattern === "function") return pattern(value);
  if (typeof pattern === "bigint") return ["bigint", "number"].includes(typeof value) && pattern == value; // if big
  if (Object(pattern) !== pattern || Object(value) !== value) return pattern === value;
  if (Array.isArray(pattern) ? pattern.length !== value.length : Array.isArray(value)) return false;
  return Object.entries(pattern).every(([key, part]) => matches(part, value[key]));
}

/** U+DC80 to U+DCFF stand for single bytes. */
function bytes(text) {
  return Buffer.concat([...text].map((char) => Buffer.from(char, /^[\udc80-\udcff]$/.test(char) ? "latin1" : "utf8")));
}

/** As JSON.stringify, for integers of any size. */
function stringify(value) {
  return JSON.stringify(value, (_, part) => (typeof part === "bigint" ? `\0${part}` : part)).replace(/\x22\\u0000(-?\d+)\x22/g, "$1");
}

/** As JSON.parse, for integers of any size. */
function parse(text) {
  const mark = (token) => (/^-?\d+$/.test(token) && !Number.isSafeInteger(+token) ? JSON.stringify(`\0${token}`) : token);
  const marked = text.replace(/\x22(?:[^\x22\\]|\\.)*\x22|[-+.\deE]+/g, mark);
  return JSON.parse(marked, (_, part) => (typeof part === "string" && /^\0-?\d+$/.test(part) ? BigInt(part.slice(1)) : part));
}

/** Note what the SDK wrote. */
function receive(text, via) { // if via
function receive(text) { // unless via
  try {
    const message = JSON.parse(text);
    note("received", message, null, { via }); // if via
    note("received", message); // unless via
    if (typeof message?.method === "string" && "id" in message) answer(message); // if answering
  } catch {
    note("text", text, null, { via }); // if via
    note("text", text); // unless via
  }
}

/** A list is used in turn, and its last answer from then on. */
function inTurn(given) {
  return Array.isArray(given) ? (given.length > 1 ? given.shift() : given[0]) : given;
}

function answer({ id, method }) {
  const { result, error } = answers[method] ?? { error: { code: -32601, message: "Method not found" } }; // unless turns
  const { result, error } = inTurn(answers[method]) ?? { error: { code: -32601, message: "Method not found" } }; // if turns
  if (result !== undefined || error !== undefined) send({ jsonrpc: "2.0", id, result, error }); // unless httpClient
  if (result !== undefined || error !== undefined) post("answer", { jsonrpc: "2.0", id, result, error }); // if httpClient
}
