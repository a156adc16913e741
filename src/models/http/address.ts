import { WaymarkError } from "../../text/errors.ts";
import { say } from "../../text/messages/index.ts";

const AZURE = /\.(openai|cognitiveservices|services\.ai)\.azure\.(com|us|cn)$/;

/** Takes an address with or without its scheme, its version and its route. Anthropic's is usually given with no version. */
export function baseUrlOf(address: string, path: string, isVersionImplied: boolean): URL {
  const scheme = /^(localhost|[\d.]+|\[.*\])(:|\/|$)|^[^/]*:\d+/.test(address) ? "http" : "https";
  const url = httpUrl(address.includes("://") ? address : `${scheme}://${address}`);
  const given = url.pathname.replace(/(\/(chat\/completions|responses|messages))?\/*$/, "");
  if (AZURE.test(url.hostname) && !isVersionImplied && /^(\/openai)?$/.test(given)) url.pathname = "/openai/v1";
  else url.pathname = given === "" || (isVersionImplied && !/\/v\d+$/.test(given)) ? given + path : given;
  return url;
}

export function httpUrl(address: string): URL {
  if (/^https?:\/\//i.test(address) && URL.canParse(address)) return new URL(address);
  const shown = address.replace(/\/\/.*@/, "//");
  throw new WaymarkError("invalid", say("model_bad_address", { address: shown }));
}

/** Without the query and the login, either of which may hold a key. */
export function shownAddress(url: URL): string {
  return url.origin + url.pathname.replace(/\/$/, "");
}
