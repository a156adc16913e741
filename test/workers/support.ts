import { onTestFinished } from "vitest";
import { createAgent, defineTool } from "waymark";
import { scriptedModel } from "waymark/testing";
import * as z from "zod";

export const tool = (name, run, more = {}) => defineTool({ name, description: name, args: z.object({}), run, ...more });

/** An agent that only sends. Its model would fail any run that it made itself. */
export function sender(store, options = {}) {
  const agent = createAgent({ model: scriptedModel([]), store, runOn: "workers", env: {}, ...options });
  onTestFinished(() => agent.close());
  return agent;
}

/** An agent at work in this process. `stop` shuts it down as a deploy would. */
export function worker(store, script, { work, streaming, ...options } = {}) {
  const model = scriptedModel(script, streaming);
  const agent = sender(store, { model, ...options });
  const shutdown = new AbortController();
  const errors = [];
  const onError = (error) => errors.push(error.message);
  const working = agent.work({ concurrency: 4, leaseSeconds: 1, signal: shutdown.signal, onError, ...work });
  const stop = () => {
    shutdown.abort();
    return working;
  };
  return { agent, model, errors, stop };
}

export async function collect(events) {
  const all = [];
  for await (const event of events) all.push(event);
  return all;
}
