import { unescape as unescapeUri } from "node:querystring";
import type { JsonSchema } from "../../engine/ports.ts";
import { isObject, mapValues } from "../../text/json.ts";
import { memoized } from "../memoized.ts";

/** The part of JSON Schema that every provider takes: no references, no `allOf`, no tuples, no boolean schemas. */
export type Portable = {
  type?: TypeName | TypeName[];
  description?: string;
  enum?: Primitive[];
  properties?: Record<string, Portable>;
  required?: string[];
  additionalProperties?: Portable | false;
  items?: Portable;
  anyOf?: Portable[];
  format?: string;
} & Partial<Record<(typeof BOUNDS)[number], number>>;

type TypeName = (typeof TYPES)[number];
type Primitive = string | number | boolean | null;

const TYPES = ["object", "array", "string", "number", "integer", "boolean", "null"] as const;
const BOUNDS = ["minimum", "maximum", "minItems", "maxItems", "minLength", "maxLength"] as const;
/** llama.cpp turns a length bound into one grammar rule for each character, and fails on a large one. */
const LARGEST_LENGTH = 1000;
/** Without a limit, references that each lead to several more would expand exponentially. */
const MOST_REFERENCES = 300;

interface Walk {
  root: JsonSchema;
  /** The references that lead here. Meeting one again ends the recursion. */
  trail: string[];
  budget: { references: number };
}

/**
 * Any tool's schema in a form that providers accept, with a plain object at its root. It may allow more than the
 * original, which the engine validates against.
 */
export const portableSchema = memoized((schema: JsonSchema): Portable => {
  const walk = { root: schema, trail: ["#"], budget: { references: MOST_REFERENCES } };
  const { anyOf = [], enum: _values, items: _items, ...root } = simplify(schema, walk);
  const whole = anyOf.length > 0 ? both(root, either(anyOf)) : root;
  return requiringKnown({ ...whole, type: "object", properties: whole.properties ?? {} });
});

function simplify(schema: unknown, walk: Walk): Portable {
  if (!isObject(schema)) return {};
  const parts = [
    ...(typeof schema.$ref === "string" ? [referenced(schema.$ref, walk)] : []),
    ...listOf(schema.allOf).map((part) => simplify(part, walk)),
  ];
  const whole = requiringKnown(parts.reduce(both, ownKeywords(schema, walk)));
  return [whole.type].flat().includes("array") ? { ...whole, items: whole.items ?? {} } : whole;
}

/** Gemini refuses a required name that is not among the properties. */
function requiringKnown({ required = [], ...schema }: Portable): Portable {
  const known = required.filter((name) => !schema.properties || Object.hasOwn(schema.properties, name));
  return known.length > 0 ? { ...schema, required: known } : schema;
}

function ownKeywords(schema: JsonSchema, walk: Walk): Portable {
  const result: Portable = {};
  const types = TYPES.filter(
    (type) => [schema.type].flat().includes(type) || (type === "null" && schema.nullable && schema.type),
  );
  if (types.length > 0) result.type = types.length === 1 ? types[0] : types;
  else if (isObject(schema.properties)) result.type = "object";
  const description = descriptionOf(schema);
  if (description) result.description = description;
  const values = "const" in schema ? [schema.const] : listOf(schema.enum);
  if (values.length > 0 && values.every(isPrimitive)) result.enum = values;
  if (typeof schema.format === "string") result.format = schema.format;
  for (const bound of BOUNDS) {
    const value = schema[bound];
    if (typeof value === "number" && (bound.endsWith("imum") || value <= LARGEST_LENGTH)) result[bound] = value;
  }
  return { ...result, ...children(schema, walk) };
}

function children(schema: JsonSchema, walk: Walk): Portable {
  const result: Portable = {};
  const inner = (child: unknown): Portable => simplify(child, walk);
  if (isObject(schema.properties)) result.properties = mapValues(schema.properties, inner);
  if (Array.isArray(schema.required)) result.required = schema.required.filter((name) => typeof name === "string");
  const { additionalProperties: others } = schema;
  if (isObject(others)) result.additionalProperties = inner(others);
  else if (others === false && !schema.patternProperties) result.additionalProperties = false;
  const items = [...listOf(schema.prefixItems), schema.items].flat().filter(isObject).map(inner);
  if (items.length > 0) result.items = items.length === 1 ? items[0] : { anyOf: items };
  const options = [...listOf(schema.anyOf), ...listOf(schema.oneOf)].map(inner);
  if (options.length > 0) result.anyOf = options;
  return result;
}

/** The description, followed by the keywords that the portable schema drops, so that the model still sees them. */
function descriptionOf({ description, pattern, format, default: fallback }: JsonSchema): string {
  return [
    typeof description === "string" && description,
    typeof pattern === "string" && !format && `Matches /${pattern}/.`,
    fallback !== undefined && `Default: ${JSON.stringify(fallback)}.`,
  ]
    .filter(Boolean)
    .join(" ");
}

function referenced(reference: string, walk: Walk): Portable {
  const path = reference.split("/").map((key) => key.replaceAll("~1", "/").replaceAll("~0", "~"));
  const target = path.slice(1).reduce(childOf, path[0] === "#" ? walk.root : undefined);
  if (!walk.trail.includes(reference) && walk.budget.references-- > 0) {
    return simplify(target, { ...walk, trail: [...walk.trail, reference] });
  }
  return simplify({ type: isObject(target) && target.type }, walk);
}

function childOf(parent: unknown, key: string): unknown {
  if (typeof parent !== "object" || parent === null) return undefined;
  return Object.entries(parent).find(([name]) => name === key || name === unescapeUri(key))?.[1];
}

/** Merges two schemas. Where they conflict, the first wins. */
function both(first: Portable, second: Portable): Portable {
  const result = { ...second, ...first };
  if (second.properties) {
    result.properties = { ...first.properties, ...second.properties, ...first.properties };
    delete result.additionalProperties;
  }
  if (first.required && second.required) result.required = [...new Set([...first.required, ...second.required])];
  return result;
}

/** A union of objects as one object: the properties of all, required where all require them. */
function either(options: Portable[]): Portable {
  const choices = new Map<string, Portable[]>();
  for (const [name, schema] of options.flatMap((option) => Object.entries(option.properties ?? {}))) {
    const known = choices.get(name) ?? [];
    if (!known.some((other) => JSON.stringify(other) === JSON.stringify(schema))) choices.set(name, [...known, schema]);
  }
  const properties = mapValues(Object.fromEntries(choices), (anyOf) =>
    anyOf.length > 1 ? { anyOf } : { ...anyOf[0] },
  );
  const required = [...choices.keys()].filter((name) => options.every((option) => option.required?.includes(name)));
  return { properties, ...(required.length > 0 && { required }) };
}

function listOf(value: unknown): unknown[] {
  return Array.isArray(value) ? value : [];
}

function isPrimitive(value: unknown): value is Primitive {
  return value === null || ["string", "number", "boolean"].includes(typeof value);
}
