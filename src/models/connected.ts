import type { Env } from "../system/env.ts";
import type { ConnectedModel, ModelOptions } from "./backend.ts";
import { firstSet } from "./env-settings.ts";
import { isProvider, PROVIDERS, type Provider, type ProviderName } from "./hosted/providers.ts";
import { baseUrlOf } from "./http/address.ts";
import { ollamaUrl } from "./ollama/address.ts";

// Where the connected model's address and key apply. No key may reach a server that it was not given for.

export type Connectable = ProviderName | "ollama";

type Place = Pick<ModelOptions, "baseUrl" | "env">;

const OLLAMA = { keys: ["OLLAMA_API_KEY"], urlVariables: ["OLLAMA_HOST"], url: "http://127.0.0.1:11434" } as const;

function factsOf(provider: Connectable): Pick<Provider, "url" | "headersVariable"> & {
  keys: readonly [string, ...string[]];
  urlVariables: readonly string[];
} {
  return provider === "ollama" ? OLLAMA : PROVIDERS[provider];
}

/** Reads an address as the provider's requests do. Throws a `WaymarkError` if it is none. */
export function urlOf(provider: Connectable, address: string): URL {
  if (provider === "ollama") return ollamaUrl({}, address);
  return baseUrlOf(address, PROVIDERS[provider].path, provider === "anthropic");
}

/** The address that a setting or a variable gives the provider, and which of them does. */
export function givenAddress(provider: Connectable, { baseUrl, env }: Place): ReturnType<typeof firstSet> {
  return baseUrl ? { name: "baseUrl", value: baseUrl } : firstSet(env, factsOf(provider).urlVariables);
}

/** Where the provider's requests go with no model connected. */
export function usualUrl(provider: Connectable, place: Place): URL | undefined {
  const address = givenAddress(provider, place)?.value ?? factsOf(provider).url;
  return address === undefined ? undefined : urlOf(provider, address);
}

export function connectedProvider({ model }: ConnectedModel): Connectable | undefined {
  const [provider = ""] = model.split("/");
  return provider === "ollama" || isProvider(provider) ? provider : undefined;
}

/** False where a setting or a variable sends the provider's requests to another server. */
export function isInUse(connected: ConnectedModel | undefined, place: Place): connected is ConnectedModel {
  const provider = connected && connectedProvider(connected);
  if (!provider) return false;
  return !givenAddress(provider, place) || isAt(connected, usualUrl(provider, place));
}

export function isAt({ address }: ConnectedModel, url: URL | undefined): boolean {
  return new URL(address).origin === url?.origin;
}

/** The options with the connected model's address and key, for any model of its provider. */
export function withConnected(provider: Connectable, options: ModelOptions): ModelOptions & { isConnected?: boolean } {
  const { connected, env } = options;
  if (!connected || connectedProvider(connected) !== provider || !isInUse(connected, options)) return options;
  const { keys, headersVariable } = factsOf(provider);
  const baseUrl = givenAddress(provider, options)?.value ?? connected.address;
  const key = { [keys[0]]: connected.key };
  if (isAt(connected, usualUrl(provider, options)))
    return { ...options, baseUrl, ...(connected.key && { env: { ...env, ...key }, isConnected: true }) };
  // The variables' keys and the settings' headers were meant for another server.
  const unset: Env = Object.fromEntries([...keys, headersVariable ?? []].flat().map((name) => [name, undefined]));
  return { ...options, baseUrl, headers: undefined, env: { ...env, ...unset, ...key }, isConnected: true };
}
