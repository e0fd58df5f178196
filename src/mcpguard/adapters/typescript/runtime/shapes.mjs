// Zod schemas, of zod 3 or 4, in the form of adapters/interface.py.

const SAFE = Number.MAX_SAFE_INTEGER;
const FORMATS = { datetime: "date-time", url: "uri" };
const PRIMITIVES = ["string", "number", "boolean", "null"];

/** What the two versions call by different names. */
function read(schema) {
  if (schema._zod) {
    const { def } = schema._zod;
    return {
      ...def,
      inner: def.innerType ?? def.getter?.() ?? (def.in?._zod.def.type === "transform" ? def.out : def.in),
      item: def.element ?? def.valueType,
      values: def.values ?? (def.entries && Object.values(def.entries)),
      checks: [...(def.check ? [def] : []), ...(def.checks ?? []).map((check) => check._zod.def)],
    };
  }
  const def = schema._def;
  const type = def.typeName.slice("Zod".length).toLowerCase();
  const sizes = ["min", "max"].flatMap((kind) =>
    def[`${kind}Length`] ? [{ kind, ...def[`${kind}Length`] }] : [],
  );
  return {
    ...def,
    type: type === "discriminatedunion" ? "union" : type,
    inner: def.innerType ?? def.getter?.() ?? def.schema ?? def.in,
    item: def.valueType ?? def.type,
    values: type === "literal" ? [def.value] : def.values && Object.values(def.values),
    shape: def.shape?.(),
    checks: [...(def.checks ?? []), ...sizes],
  };
}

function keywordsOf({ type, checks }) {
  const keywords = {};
  const [low, high] = { string: ["minLength", "maxLength"], array: ["minItems", "maxItems"] }[type] ?? [
    "minimum",
    "maximum",
  ];
  for (const check of checks) {
    const kind = check.kind ?? check.format ?? check.check;
    const bound = check.value ?? check.minimum ?? check.maximum;
    const lower = ["min", "min_length", "greater_than"].includes(kind);
    if (lower || ["max", "max_length", "less_than"].includes(kind)) {
      const exclusive = lower ? "exclusiveMinimum" : "exclusiveMaximum";
      if (Math.abs(bound) < SAFE)
        keywords[check.inclusive === false ? exclusive : lower ? low : high] = bound;
    } else if (["regex", "starts_with", "startsWith"].includes(kind)) {
      keywords.pattern = (check.pattern ?? check.regex)?.source ?? `^${check.value}`;
    } else if (type === "string" && !["overwrite", "trim"].includes(kind))
      keywords.format = FORMATS[kind] ?? kind;
  }
  return keywords;
}

const isInteger = ({ checks }) => checks.some((check) => /int/.test(check.kind ?? check.format ?? ""));

function unknownFields({ catchall, unknownKeys }) {
  const rest = catchall && read(catchall).type;
  if (unknownKeys === "passthrough" || (rest && rest !== "never")) return "kept";
  return unknownKeys === "strict" || (rest && !unknownKeys) ? "refused" : "stripped";
}

/** The models among `schemas`, which are named without `Schema`, and the anonymous objects inside them. */
export function modelsOf(schemas) {
  const models = {};
  const names = new Map();
  const open = new Set();
  for (const [name, schema] of Object.entries(schemas)) if (!names.has(schema)) names.set(schema, name);

  /** `trail` leads from a declaration to the schema, through the keys of objects. */
  function model(def, name, trail) {
    const fields = {};
    models[name] = { fields, unknown_fields: unknownFields(def), trail };
    for (const [key, schema] of Object.entries(def.shape)) {
      const absent = schema.safeParse(undefined);
      fields[key] = {
        shape: shape(schema, [...trail, key]),
        required: !absent.success,
        default: absent.data,
      };
    }
    return name;
  }

  function shape(schema, outer) {
    const def = read(schema);
    const trail = names.has(schema) ? [names.get(schema)] : outer;
    if (def.type === "object") {
      let name = names.get(schema) ?? trail.join(".");
      for (let count = 2; !names.has(schema) && (name in models || name in schemas); count++)
        name = `${trail.join(".")}#${count}`;
      names.set(schema, name);
      return { kind: "model", model: name in models ? name : model(def, name, trail) };
    }
    if (open.has(schema)) return { kind: "any" };
    open.add(schema);
    const found = compound(def, (part) => shape(part, trail));
    open.delete(schema);
    return found;
  }

  function compound(def, inside) {
    if (def.type === "nullable") return { kind: "union", arms: [inside(def.inner), { kind: "null" }] };
    if (def.inner) return inside(def.inner);
    if (def.type === "union") return { kind: "union", arms: def.options.map(inside) };
    if (def.type === "intersection") return inside(def.left);
    if (def.values) return { kind: "literal", values: def.values };
    if (def.type === "record") return { kind: "map", item: inside(def.item) };
    if (def.type === "array") return { kind: "array", item: inside(def.item), keywords: keywordsOf(def) };
    if (!PRIMITIVES.includes(def.type)) return { kind: "any" };
    const kind = def.type === "number" && isInteger(def) ? "integer" : def.type;
    return { kind, keywords: keywordsOf(def), coerces: Boolean(def.coerce) };
  }

  for (const [name, schema] of Object.entries(schemas)) {
    const found = shape(schema, [name]);
    // Another name for a model, or a model behind a step that prepares its input.
    if (found.kind === "model") models[name] ??= models[found.model];
  }
  return models;
}
