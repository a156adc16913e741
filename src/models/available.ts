import type { Env } from "../system/env.ts";
import { firstSet } from "./env-settings.ts";
import { PROVIDERS } from "./hosted/providers.ts";
import { localModels } from "./local/store.ts";

/** The model to use where none is named: a provider whose key is set, then a running Ollama, then `local`. */
export async function defaultModel(env: Env): Promise<{ model: string; why: string }> {
  const [keyed] = keyedModels(env);
  if (keyed) return { model: keyed.model, why: `${keyed.variable} is set` };
  const [model] = await ollamaModels(env);
  if (model) return { model, why: "Ollama is running" };
  return { model: "local", why: "no provider's key is set and no Ollama model was found" };
}

/** `ready` is false where the default would first have to be downloaded. */
export async function listModels(env: Env, state: string): Promise<{ available: string[]; ready: boolean }> {
  const [served, downloaded] = await Promise.all([ollamaModels(env), localModels(state)]);
  const remote = [...keyedModels(env).map(({ model }) => model), ...served];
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
