import { isIPv6 } from "node:net";
import type { Env } from "../../system/env.ts";
import { httpUrl } from "../http/address.ts";

export const OLLAMA_PORT = "11434";

/**
 * Reads an address as Ollama does: `host`, `host:port`, `:port`, or a URL, where the scheme's own port is the default.
 * The result ends in a slash.
 */
export function ollamaUrl(env: Env, baseUrl?: string): URL {
  const given = (baseUrl ?? env.OLLAMA_HOST ?? "").trim().replace(/^["']|["']$/g, "");
  const url = httpUrl(given.includes("://") ? given : `http://${withPort(given)}`);
  // These tell the server where to listen; a client finds it on this machine.
  if (url.hostname === "0.0.0.0") url.hostname = "127.0.0.1";
  if (url.hostname === "[::]") url.hostname = "[::1]";
  url.pathname = url.pathname.replace(/(\/(v1|api))?\/*$/, "/");
  return url;
}

function withPort(address: string): string {
  if (isIPv6(address)) return `[${address}]:${OLLAMA_PORT}`;
  const [, host, port, path] = /^(\[.*\]|[^:/]*)(:[^/]*)?(.*)$/s.exec(address) ?? [];
  return `${host || "127.0.0.1"}${port ?? `:${OLLAMA_PORT}`}${path}`;
}
