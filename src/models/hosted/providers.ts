import { WaymarkError } from "../../text/errors.ts";
import { say, type Words } from "../../text/messages/index.ts";
import { type Backend, DEFAULT_WINDOW, type ModelOptions, type Source } from "../backend.ts";
import { type EnvSettings, firstSet } from "../env-settings.ts";
import { ModelFailureError } from "../failure/error.ts";
import { baseUrlOf } from "../http/address.ts";
import type { Connection } from "./connection.ts";
import { type CredentialVariables, credentialsFor } from "./credentials.ts";

export interface Provider extends CredentialVariables {
  urlVariables: string[];
  url?: string;
  /** The path to add to an address that stops at the host. */
  path: string;
  window?: number;
  /** The first is the default. */
  models: string[];
  ifNoRoute?: Words;
  load(): Promise<{ connect(connection: Connection): Backend }>;
}

/** In the order in which a default is looked for. */
export const PROVIDERS = {
  anthropic: {
    keys: ["ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN"],
    tokenVariable: "ANTHROPIC_AUTH_TOKEN",
    headersVariable: "ANTHROPIC_CUSTOM_HEADERS",
    urlVariables: ["ANTHROPIC_BASE_URL"],
    url: "https://api.anthropic.com",
    path: "/v1",
    window: 200_000,
    models: ["claude-sonnet-5-5", "claude-opus-5-5", "claude-haiku-5-5"],
    load: () => import("./anthropic.ts"),
  },
  openai: {
    keys: ["OPENAI_API_KEY"],
    urlVariables: ["OPENAI_BASE_URL", "OPENAI_API_BASE"],
    url: "https://api.openai.com",
    path: "/v1",
    models: ["gpt-5.5", "gpt-5.4-mini"],
    ifNoRoute: say("fix_protocol"),
    load: () => import("./openai.ts"),
  },
  google: {
    keys: ["GEMINI_API_KEY", "GOOGLE_GENERATIVE_AI_API_KEY", "GOOGLE_API_KEY"],
    urlVariables: ["GOOGLE_GEMINI_BASE_URL"],
    url: "https://generativelanguage.googleapis.com",
    path: "/v1beta",
    models: ["gemini-flash-latest", "gemini-pro-latest"],
    load: () => import("./google.ts"),
  },
  openrouter: {
    keys: ["OPENROUTER_API_KEY"],
    urlVariables: ["OPENROUTER_BASE_URL"],
    url: "https://openrouter.ai",
    path: "/api/v1",
    models: ["openrouter/auto"],
    load: () => import("./openrouter.ts"),
  },
  "openai-compatible": {
    keys: ["OPENAI_COMPATIBLE_API_KEY", "OPENAI_API_KEY"],
    urlVariables: ["OPENAI_COMPATIBLE_BASE_URL", "OPENAI_BASE_URL", "OPENAI_API_BASE"],
    path: "/v1",
    models: [],
    load: () => import("./chat-completions.ts"),
  },
} satisfies Record<string, Provider>;

export type ProviderName = keyof typeof PROVIDERS;

export function isProvider(name: string): name is ProviderName {
  return Object.hasOwn(PROVIDERS, name);
}

export function hostedSource(
  providerName: ProviderName,
  name: string,
  options: ModelOptions,
  envSettings: EnvSettings,
): Source {
  const provider: Provider = PROVIDERS[providerName];
  const id = `${providerName}/${name}`;
  const address = options.baseUrl ?? firstSet(options.env, provider.urlVariables)?.value ?? provider.url;
  if (!address) {
    throw new WaymarkError("invalid", say("model_no_address", { model: id }));
  }
  const url = baseUrlOf(address, provider.path, providerName === "anthropic");
  const isOfficial = url.origin === provider.url;
  const { key, keyVariable, headers } = credentialsFor(provider, options, isOfficial);

  async function load(): Promise<Backend> {
    if (!key && isOfficial && !Object.keys(headers).some((header) => /^authorization$|api-key$/.test(header))) {
      throw new ModelFailureError("settings", say("model_no_key", { model: id, variable: keyVariable }), "key");
    }
    if (key && !/^[ -~]+$/.test(key)) {
      throw new ModelFailureError("settings", say("model_odd_key", { variable: keyVariable }), "key");
    }
    const [{ connect }, { HttpClient }, { OllamaTruncationGuard }] = await Promise.all([
      provider.load(),
      import("../http/client.ts"),
      import("../ollama/truncation-guard.ts"),
    ]);
    const client = new HttpClient(options.env, envSettings.stallSeconds);
    const route = { client, query: url.searchParams, headers };
    const backend = connect({ name, baseURL: url.href.replace(/[?#].*/, ""), apiKey: key, isOfficial, route });
    if (isOfficial) return { ...backend, close: () => client.close() };
    return new OllamaTruncationGuard(backend, { url, name, client, key, headers }, options);
  }

  const ifDown = isOfficial ? say("fix_network") : undefined;
  const server = { url, key, keyVariable, headers, ifDown, ifNoRoute: provider.ifNoRoute };
  return { id, window: provider.window ?? DEFAULT_WINDOW, server, load };
}
