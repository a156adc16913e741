import type { LanguageModelV3 } from "@ai-sdk/provider";
import type { Model } from "../engine/ports.ts";
import { WaymarkError } from "../text/errors.ts";
import { say } from "../text/messages/index.ts";
import { DEFAULT_WINDOW, type ModelOptions, type ModelSetup, type Source } from "./backend.ts";
import { withConnected } from "./connected.ts";
import { type EnvSettings, readEnvSettings } from "./env-settings.ts";
import { hostedSource, isProvider, PROVIDERS } from "./hosted/providers.ts";
import { localSource } from "./local/source.ts";
import { ollamaSource } from "./ollama/source.ts";
import { ProviderModel } from "./provider-model.ts";

export { defaultModel, listModels } from "./available.ts";

/** The model loads no code and contacts no server until it is used. An invalid name or setting throws at once. */
export function createModel(choice: string | LanguageModelV3, options: ModelOptions): Model {
  const envSettings = readEnvSettings(options.env);
  const source = typeof choice === "string" ? namedSource(choice.trim(), options, envSettings) : ownSource(choice);
  return new ProviderModel(source, options, envSettings);
}

/** Only for a model that `createModel` made. */
export function setupOf(model: Model): ModelSetup {
  if (model instanceof ProviderModel) return model.setup;
  throw new TypeError(`${model.id} was not made by createModel.`);
}

function namedSource(choice: string, options: ModelOptions, envSettings: EnvSettings): Source {
  const [first = "", ...rest] = choice.split("/");
  const provider = first.toLowerCase();
  const name = rest.join("/");
  if (provider === "local") return localSource(name, options, envSettings);
  if (provider !== "ollama" && !isProvider(provider)) {
    const known = [...Object.keys(PROVIDERS), "ollama"].join(", ");
    throw new WaymarkError("invalid", say("model_no_provider", { choice, known }));
  }
  if (!name) {
    const example = (isProvider(provider) && PROVIDERS[provider].models[0]) || "NAME";
    throw new WaymarkError("invalid", say("model_no_name", { choice, provider, example }));
  }
  const { isConnected, ...own } = withConnected(provider, options);
  const source =
    provider === "ollama" ? ollamaSource(name, own, envSettings) : hostedSource(provider, name, own, envSettings);
  return { ...source, server: source.server && { ...source.server, isConnected } };
}

function ownSource(model: LanguageModelV3): Source {
  if (model?.specificationVersion !== "v3") {
    throw new WaymarkError("invalid", "A model must be a name such as ollama/NAME, or an AI SDK LanguageModelV3.");
  }
  return {
    id: `${model.provider}/${model.modelId}`,
    window: DEFAULT_WINDOW,
    load: async () => ({ stream: async (call) => (await model.doStream(call)).stream }),
  };
}
