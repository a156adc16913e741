import type { LanguageModelV3 } from "@ai-sdk/provider";
import { firstSet } from "../../models/env-settings.ts";
import { PROVIDERS } from "../../models/hosted/providers.ts";
import type { Env } from "../../system/env.ts";
import type { AgentOptions } from "../api.ts";

// A run may have three models on three servers. None of them may be sent what was meant for another.

export type Named = string | LanguageModelV3;

const COMPATIBLE = "openai-compatible";

export function nameOf(model: Named): string {
  return typeof model === "string" ? model : `${model.provider}/${model.modelId}`;
}

export function providerOf(model: Named | undefined): string | undefined {
  return model && nameOf(model).trim().toLowerCase().split("/")[0];
}

/**
 * The one provider that gets the base URL and the headers: that of the first model named. `openai-compatible` has no
 * address of its own, so it goes before the others where there is a base URL, and the headers follow that.
 */
export function serverOwner(
  { model, planModel, fallbackModel, baseUrl }: AgentOptions,
  inUse: Named,
  env: Env,
  keptFallbackUrl?: string,
): string | undefined {
  const fallbackNeedsIt = (baseUrl ?? keptFallbackUrl) && !firstSet(env, ["OPENAI_COMPATIBLE_BASE_URL"]);
  const others = [...(baseUrl ? [planModel, inUse] : []), ...(fallbackNeedsIt ? [fallbackModel] : [])];
  return others.map(providerOf).includes(COMPATIBLE) ? COMPATIBLE : providerOf(model ?? planModel ?? inUse);
}

/** Whether `OPENAI_API_KEY` is there for OpenAI itself, as one of a model and its fallback, and not for the other to borrow. */
export function keepsOpenAiKey(model: Named, { model: main, fallbackModel }: AgentOptions, env: Env): boolean {
  if (providerOf(model) !== COMPATIBLE || !fallbackModel) return false;
  return [main, fallbackModel].map(providerOf).includes("openai") && !firstSet(env, PROVIDERS.openai.urlVariables);
}
