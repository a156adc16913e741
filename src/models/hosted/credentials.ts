import { parseHeaders } from "../../text/headers.ts";
import type { ModelOptions } from "../backend.ts";
import { firstSet } from "../env-settings.ts";
import { type ExtraHeaders, mergeHeaders } from "../http/headers.ts";

export interface CredentialVariables {
  keys: [string, ...string[]];
  /** The one of `keys` that is sent as a bearer token, in place of `x-api-key`. */
  tokenVariable?: string;
  headersVariable?: string;
}

/** The key and the extra headers. With both a key and a token, the provider's own server gets the key, and a gateway both. */
export function credentialsFor(
  { keys, tokenVariable, headersVariable }: CredentialVariables,
  { env, headers }: ModelOptions,
  isOfficial: boolean,
): { key: string | undefined; keyVariable: string; headers: ExtraHeaders } {
  const { name: keyVariable = keys[0], value: key } = firstSet(env, keys) ?? {};
  const isTokenAlone = keyVariable === tokenVariable;
  const token = tokenVariable && (isTokenAlone || !isOfficial) ? firstSet(env, [tokenVariable])?.value : undefined;
  const bearer = token ? { authorization: `Bearer ${token}`, ...(isTokenAlone && { "x-api-key": "" }) } : undefined;
  const custom = headersVariable ? parseHeaders(env[headersVariable] ?? "", headersVariable) : undefined;
  return { key, keyVariable, headers: mergeHeaders(bearer, custom, headers) };
}
