import { WaymarkError } from "../../text/errors.ts";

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
  throw new WaymarkError("invalid", `"${shown}" is not a server's address: give one such as http://localhost:8080/v1.`);
}
