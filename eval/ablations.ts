import type { Edit, Plan } from "waymark";
import type { JsonSchema, ModelReply, ModelRequest, ToolSpec } from "../src/engine/ports.ts";
import { memoized } from "../src/models/memoized.ts";
import type { ModelCall } from "../src/session/message.ts";
import { isObject, objectIn } from "../src/text/json.ts";

/** Takes one of Waymark's ideas away, from outside the engine. */
export interface Ablation {
  request?(request: ModelRequest): ModelRequest;
  reply?(reply: ModelReply): ModelReply;
  /** Made to the plan before it starts. */
  edits?(plan: Plan): Edit[];
}

const CURRENT_STEP = /^Current step, \d+ of \d+:$/m;

export const ABLATIONS = {
  none: {},
  "own-step": { request: ownStepOnly },
  "no-look-ahead": { request: without(["progress", "next_moves"], /next_moves|^That is a forecast/) },
  "no-checks": {
    request: without(["check"], /\bcheck\b/),
    reply: (reply) => ({ ...reply, calls: reply.calls.map(withoutChecks) }),
    edits: ({ steps }) => steps.filter(({ check }) => check).map(({ id }) => ({ type: "reword", id, check: null })),
  },
} satisfies Record<string, Ablation>;

export type AblationName = keyof typeof ABLATIONS;

/** On top of an ablation: the model can only say whether a step is done, so each claim that it is must be false. */
export function finishOnly(ablation: Ablation): Ablation {
  const finishAmong = memoized((tools: ToolSpec[]) => tools.filter(({ name }) => name === "finish"));
  return {
    ...ablation,
    request(whole) {
      const request = ablation.request?.(whole) ?? whole;
      return { ...request, tools: finishAmong(request.tools) };
    },
  };
}

/** Each step is a conversation of its own. It keeps the project and the rules, and loses the task, the plan and the records. */
function ownStepOnly(request: ModelRequest): ModelRequest {
  const { conversation, messages } = request;
  const start = messages.findLastIndex(({ role, text }) => role === "user" && CURRENT_STEP.test(text));
  const [brief, opening] = [messages[0]?.text, messages[start]?.text];
  if (brief === undefined || opening === undefined) return request;
  const text = brief.slice(0, brief.search(/^# (Task|Limits|Plan)$/m)) + opening.slice(opening.search(CURRENT_STEP));
  return {
    ...request,
    conversation: `${conversation} ${start}`,
    messages: [{ role: "user", text }, ...messages.slice(start + 1)],
  };
}

/** Drops these fields from the tools, and the sentences that tell of them from the system prompt. */
function without(fields: string[], mention: RegExp): (request: ModelRequest) => ModelRequest {
  const toolsFor = memoized((tools: ToolSpec[]) =>
    tools.map((tool) => ({ ...tool, schema: withoutFields(tool.schema, fields) })),
  );
  const keep = (sentence: string): boolean => !mention.test(sentence);
  const tidy = (line: string): string =>
    line
      .split(/(?<=\.) /)
      .filter(keep)
      .join(" ");
  return (request) => ({ ...request, system: request.system.replace(/.+/g, tidy), tools: toolsFor(request.tools) });
}

function withoutFields(schema: JsonSchema, fields: string[]): JsonSchema {
  const { properties, required, items } = schema;
  const inner = (value: unknown): unknown => (isObject(value) ? withoutFields(value, fields) : value);
  const kept = Object.entries(properties ?? {}).filter(([name]) => !fields.includes(name));
  return {
    ...schema,
    ...(isObject(properties) && { properties: Object.fromEntries(kept.map(([name, value]) => [name, inner(value)])) }),
    ...(Array.isArray(required) && { required: required.filter((name) => !fields.includes(name)) }),
    ...(isObject(items) && { items: inner(items) }),
  };
}

/** A model may set a check although it was offered none. */
function withoutChecks(call: ModelCall): ModelCall {
  const args = call.name === "update_plan" && objectIn(call.input);
  return args ? { ...call, input: JSON.stringify(args, (key, value) => (key === "check" ? undefined : value)) } : call;
}
