import type { LanguageModelV3 } from "@ai-sdk/provider";
import type { Model } from "../engine/ports.ts";
import { WaymarkError } from "../text/errors.ts";
import { type ModelOptions, type Source, USUAL_WINDOW } from "./backend.ts";
import { hostedSource, isProvider, PROVIDERS } from "./hosted/providers.ts";
import { localSource } from "./local/source.ts";
import { ollamaSource } from "./ollama/source.ts";
import { ProviderModel } from "./provider-model.ts";
import { type Tuning, tuningOf } from "./tuning.ts";

export { defaultModel, listModels } from "./choices.ts";

/** Loads nothing and reaches no server until it is used. A name or a setting that cannot be right throws at once. */
export function createModel(choice: string | LanguageModelV3, options: ModelOptions): Model {
  const tuning = tuningOf(options.env);
  const source = typeof choice === "string" ? namedSource(choice.trim(), options, tuning) : ownSource(choice);
  return new ProviderModel(source, options, tuning);
}

function namedSource(choice: string, options: ModelOptions, tuning: Tuning): Source {
  const [first = "", ...rest] = choice.split("/");
  const provider = first.toLowerCase();
  const name = rest.join("/");
  if (provider === "local") return localSource(name, options, tuning);
  if (provider !== "ollama" && !isProvider(provider)) {
    const known = [...Object.keys(PROVIDERS), "ollama"].join(", ");
    throw new WaymarkError(
      "invalid",
      `"${choice}" names no provider: write PROVIDER/NAME with one of ${known}, or local.`,
    );
  }
  if (!name) {
    const example = (isProvider(provider) && PROVIDERS[provider].models[0]) || "NAME";
    throw new WaymarkError("invalid", `"${choice}" names no model: write it as ${provider}/${example}.`);
  }
  return provider === "ollama" ? ollamaSource(name, options, tuning) : hostedSource(provider, name, options, tuning);
}

function ownSource(model: LanguageModelV3): Source {
  if (model?.specificationVersion !== "v3") {
    throw new WaymarkError("invalid", "A model must be a name such as ollama/NAME, or an AI SDK LanguageModelV3.");
  }
  return {
    id: `${model.provider}/${model.modelId}`,
    window: USUAL_WINDOW,
    load: async () => ({ stream: async (call) => (await model.doStream(call)).stream }),
  };
}
