import type { Env } from "../system/env.ts";
import { say, type Words } from "../text/messages/index.ts";
import type { ConnectedModel } from "./backend.ts";
import { isInUse } from "./connected.ts";
import { firstSet } from "./env-settings.ts";
import { PROVIDERS } from "./hosted/providers.ts";
import { localModels } from "./local/store.ts";

/** The model to use where none is named: the connected one, a provider whose key is set, a running Ollama, `local`. */
export async function defaultModel(env: Env, connected?: ConnectedModel): Promise<{ model: string; why: Words }> {
  if (isInUse(connected, { env })) return { model: connected.model, why: say("because_connected") };
  const [keyed] = keyedModels(env);
  if (keyed) return { model: keyed.model, why: say("because_key", { variable: keyed.variable }) };
  const [model] = await ollamaModels(env);
  if (model) return { model, why: say("because_ollama") };
  return { model: "local", why: say("because_nothing") };
}

/** `ready` is false where the default would first have to be downloaded. */
export async function listModels(
  env: Env,
  state: string,
  connected?: ConnectedModel,
): Promise<{ available: string[]; ready: boolean }> {
  const [served, downloaded] = await Promise.all([ollamaModels(env), localModels(state)]);
  const remote = [
    ...(isInUse(connected, { env }) ? [connected.model] : []),
    ...keyedModels(env).map(({ model }) => model),
    ...served,
  ];
  return {
    available: [...new Set([...remote, "local", ...downloaded])],
    ready: remote.length > 0 || downloaded.includes("local"),
  };
}

function keyedModels(env: Env): { model: string; variable: string }[] {
  return Object.entries(PROVIDERS).flatMap(([provider, { keys, models }]) => {
    const key = firstSet(env, keys);
    return key ? models.map((name) => ({ model: `${provider}/${name}`, variable: key.name })) : [];
  });
}

async function ollamaModels(env: Env): Promise<string[]> {
  return (await import("./ollama/installed.ts")).ollamaModels(env);
}
