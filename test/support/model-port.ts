import { onTestFinished as onThisTestFinished } from "vitest";
import { createModel } from "../../src/models/index.ts";
import { english } from "../../src/text/messages/index.ts";
import { startModelServer } from "./model-server.ts";

export const AHEAD = { progress: "Looking", next_moves: ["Read it"] };

/** A tool as the engine offers it, with the look-ahead first. */
export function toolSpec(name, properties = {}, required = Object.keys(properties)) {
  const ahead = { progress: { type: "string" }, next_moves: { type: "array", items: { type: "string" } } };
  return {
    name,
    description: `The ${name} tool.`,
    schema: { type: "object", properties: { ...ahead, ...properties }, required: [...Object.keys(ahead), ...required] },
  };
}

export const READ = toolSpec("read_file", { path: { type: "string" }, limit: { type: "integer" } }, ["path"]);
export const FINISH = toolSpec("finish", { summary: { type: "string" } });

/** A model behind its port, with what it tells the user. `ask` sends one request, by default one user message. */
export function openModel(choice, { onTestFinished = onThisTestFinished, ...options } = {}) {
  const model = createModel(choice, { env: {}, state: "unused", ...options });
  onTestFinished(() => model.close());
  const controller = new AbortController();
  const live = [];
  const notices = [];
  const hooks = {
    signal: controller.signal,
    live: (event) => live.push(event),
    notice: (text) => notices.push(english(text)),
  };
  const usual = { conversation: "c1", system: "Be brief.", tools: [READ], messages: [{ role: "user", text: "Hello" }] };
  return {
    model,
    hooks,
    live,
    notices,
    abort: () => controller.abort(),
    ask: (request = {}) => model.reply({ ...usual, ...request }, hooks),
    /** The streamed text, as a face would show it. */
    shown: () => live.filter(({ type }) => type === "text").reduce((all, e) => (e.restart ? "" : all) + e.text, ""),
  };
}

/** The same, for a provider whose server follows this script. A concurrent test passes its own `onTestFinished`. */
export async function servedModel(provider, script, { name, env, window, ...options } = {}) {
  const server = await startModelServer(script, { window });
  (options.onTestFinished ?? onThisTestFinished)(server.close);
  const via = server.via(provider, name);
  const opened = openModel(via.options.model, {
    baseUrl: via.options.baseUrl,
    env: { ...via.env, ...env },
    ...options,
  });
  return { ...opened, server, requests: server.requests };
}

/** The messages after a reply, as the engine would have them once they had been stored and read back. */
export function continued(messages, { text, calls, raw }, result = "contents") {
  return [
    ...messages,
    JSON.parse(JSON.stringify({ role: "assistant", text, calls, raw })),
    ...calls.map(({ id, name }) => ({ role: "tool", id, name, ok: true, text: result })),
  ];
}
