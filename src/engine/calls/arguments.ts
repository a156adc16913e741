import { isObject, parseJson } from "../../text/json.ts";
import type { JsonSchema, ToolSpec } from "../ports.ts";

type Args = Record<string, unknown>;

export interface ReadCall {
  /** Absent where the input is not a JSON object. */
  args?: Args;
  progress?: string;
  next_moves?: string[];
}

const LOOK_AHEAD = { progress: { type: "string" }, next_moves: { type: "array", items: { type: "string" } } };
const MOST_NEXT_MOVES = 5;

/** A tool as the model sees it: the look-ahead comes first, so the model writes it before the action. */
export function withLookAhead({ name, description, schema }: ToolSpec): ToolSpec {
  const properties = { ...LOOK_AHEAD, ...objectOf(schema.properties) };
  const required = [...Object.keys(LOOK_AHEAD), ...requiredOf(schema)];
  return { name, description, schema: { ...schema, type: "object", properties, required } };
}

/** Splits a call's input into the look-ahead, of which anything usable is kept, and the arguments. */
export function readCall(input: string): ReadCall {
  const parsed = parseJson(input.trim().replace(/^```\w*\s*|\s*```$/g, "") || "{}");
  const object = objectOf(typeof parsed === "string" ? parseJson(parsed) : parsed);
  if (!object) return {};
  const { progress, next_moves, ...args } = object;
  const moves = mend(next_moves, LOOK_AHEAD.next_moves);
  return {
    args,
    progress: typeof progress === "string" ? progress : undefined,
    next_moves: Array.isArray(moves)
      ? moves.filter((move) => typeof move === "string").slice(0, MOST_NEXT_MOVES)
      : undefined,
  };
}

/** Mends only what can be meant in one way: a blank for an optional field, and a value sent as a string or without its list. */
export function mendArguments(args: Args, schema: JsonSchema): Args {
  const properties = objectOf(schema.properties);
  const required = requiredOf(schema);
  return Object.fromEntries(
    Object.entries(args)
      .filter(([name, value]) => required.includes(name) || !isBlank(value, objectOf(properties?.[name])?.type))
      .map(([name, value]) => [name, mend(value, objectOf(properties?.[name]) ?? {})]),
  );
}

/** Whether a value says "nothing" in a way that its type does not allow. */
function isBlank(value: unknown, type: unknown): boolean {
  if (type === "string") return ["null", "false", "[]", "{}"].includes(JSON.stringify(value));
  return value === null || (typeof type === "string" && value === "");
}

function mend(sent: unknown, schema: JsonSchema): unknown {
  const { type } = schema;
  if (typeof type !== "string" || type === "string") return sent;
  const value = typeof sent === "string" ? (parseJson(sent) ?? sent) : sent;
  const object = objectOf(value);
  if (type === "object" && object) return mendArguments(object, schema);
  if (type !== "array") return value;
  const items = objectOf(schema.items) ?? {};
  if (Array.isArray(value)) return value.map((item) => mend(item, items));
  return typeof sent === "string" && items.type === "string" ? [sent] : sent;
}

function objectOf(value: unknown): Args | undefined {
  return isObject(value) ? value : undefined;
}

function requiredOf({ required }: JsonSchema): unknown[] {
  return Array.isArray(required) ? required : [];
}
