import type { ToolSpec } from "../../engine/ports.ts";
import { mapValues } from "../../text/json.ts";
import { type Portable, portableSchema } from "./portable-schema.ts";

/** What a model may do on the `schema` wire, as a schema for the server and as text for the model. */
export interface Actions {
  schema: Portable;
  guide: string;
  /** The arguments of each action. */
  args: Map<string, Portable>;
  /** The action that stands for a reply of text alone, where there is one. */
  reply?: string;
}

/** An action names its tool in `tool`, so an argument called `tool` is renamed to this. */
export const TOOL_ARGUMENT = "tool_argument";

const LOOK_AHEAD: Record<string, Portable> = {
  progress: { type: "string", maxLength: 200 },
  next_moves: { type: "array", items: { type: "string", maxLength: 120 }, minItems: 1, maxItems: 5 },
};

const FIELD_GUIDES: Record<string, string> = {
  progress: "string. Where things stand, in one line.",
  next_moves: "[string, ...]. Your next one to five moves, this one first.",
  action: 'object. What you do now: its field "tool" names a tool, and its other fields are the arguments.',
};

/**
 * Small models repeat themselves in a string or list with no maximum length. File contents and work products get none.
 */
const LONGEST_STRING: Record<string, number> = {
  ...{ id: 40, before: 40, after: 40, remove: 40, about: 120, title: 160, options: 160 },
  ...{ path: 300, files: 300, glob: 300, pattern: 300, only: 300, never: 300, never_run: 300, outside: 300 },
  ...{ check: 400, reason: 400, rule: 400, question: 600, summary: 800, details: 800, url: 800 },
};
const LONGEST_LIST = 40;

export function actionsOf(tools: ToolSpec[]): Actions {
  const actions = tools.map(({ name, description, schema }) => ({ name, description, args: argumentsOf(schema) }));
  const taken = (name: string): boolean => tools.some((tool) => tool.name === name);
  const reply = taken("finish") ? undefined : taken("reply") ? "reply_to_user" : "reply";
  if (reply) {
    const args: Portable = { properties: { text: { type: "string" } }, required: ["text"] };
    actions.push({ name: reply, description: "Answer the user in words, and wait for them.", args });
  }
  const anyOf = actions.map(({ name, args }) =>
    closed({ tool: { type: "string", enum: [name] }, ...bounded(args, "").properties }, [
      "tool",
      ...(args.required ?? []),
    ]),
  );
  const looksAhead = tools.some(({ schema }) => portableSchema(schema).properties?.next_moves);
  const fields = { ...(looksAhead && LOOK_AHEAD), action: { anyOf } };
  return {
    schema: closed(fields, Object.keys(fields)),
    guide: guideTo(Object.keys(fields), actions),
    args: new Map(actions.map(({ name, args }) => [name, args])),
    reply,
  };
}

/** It describes the fields and shows no example, which a small model would copy word for word. */
function guideTo(fields: string[], actions: { name: string; description: string; args: Portable }[]): string {
  return [
    "# Your replies",
    "Reply with one JSON object and nothing else. Its fields, in order:",
    ...fields.map((field) => `- ${field}: ${FIELD_GUIDES[field]}`),
    "The action runs, and its result comes in the next message. An argument marked ? may be left out or null.",
    "",
    "# Tools",
    ...actions.map(({ name, description, args }) => `- ${name} ${typeText(args)}\n  ${description}`),
  ].join("\n");
}

function closed(properties: Record<string, Portable>, required: string[]): Portable {
  return { type: "object", properties, required, additionalProperties: false };
}

function argumentsOf(schema: ToolSpec["schema"]): Portable {
  const { properties = {}, required = [] } = portableSchema(schema);
  const isArgument = (name: string): boolean => !Object.hasOwn(LOOK_AHEAD, name);
  const carried = (name: string): string => (name === "tool" ? TOOL_ARGUMENT : name);
  const entries = Object.entries(properties).filter(([name]) => isArgument(name));
  return {
    properties: Object.fromEntries(entries.map(([name, value]) => [carried(name), value])),
    required: required.filter(isArgument).map(carried),
  };
}

/** The model never sees this schema, so descriptions are left out of it. */
function bounded({ description, format, ...schema }: Portable, name: string): Portable {
  const longest = Object.hasOwn(LONGEST_STRING, name) ? LONGEST_STRING[name] : undefined;
  if (schema.type === "string" && !schema.enum && longest)
    schema.maxLength ??= Math.max(longest, schema.minLength ?? 0);
  if (schema.items) {
    schema.items = bounded(schema.items, name);
    schema.maxItems ??= Math.max(LONGEST_LIST, schema.minItems ?? 0);
  }
  if (schema.properties) schema.properties = mapValues(schema.properties, bounded);
  if (schema.anyOf) schema.anyOf = schema.anyOf.map((option) => bounded(option, name));
  return schema;
}

/** A schema much as TypeScript would write it, which is shorter than JSON Schema and better known to small models. */
function typeText(schema: Portable): string {
  if (schema.enum) return schema.enum.map((value) => JSON.stringify(value)).join(" | ");
  if (schema.properties) {
    const fields = Object.entries(schema.properties).map(([name, value]) => {
      const note = value.description ? ` (${value.description})` : "";
      return `${name}${schema.required?.includes(name) ? "" : "?"}: ${typeText(value)}${note}`;
    });
    return `{${fields.join(", ")}}`;
  }
  if (schema.anyOf) return schema.anyOf.map(typeText).join(" | ");
  if (schema.items) return `[${typeText(schema.items)}, ...]`;
  return [schema.type ?? "any"].flat().join(" | ");
}
