import { BlockList, isIP } from "node:net";
import type { Env } from "../../system/env.ts";
import { firstSet } from "../env-settings.ts";
import { ModelFailureError } from "../failure/error.ts";

/** The proxy that the usual variables name for this address. This machine is always reached directly. */
export function proxyFor(url: URL, env: Env): URL | undefined {
  const scheme = url.protocol.slice(0, -1);
  const proxy = firstSet(env, [`${scheme}_proxy`, `${scheme.toUpperCase()}_PROXY`]);
  const exempt =
    firstSet(env, ["no_proxy", "NO_PROXY"])
      ?.value.toLowerCase()
      .split(/[\s,]+/) ?? [];
  if (!proxy || isLoopback(url) || exempt.some((entry) => covers(entry, url))) return undefined;
  const address = proxy.value.includes("://") ? proxy.value : `http://${proxy.value}`;
  if (/^https?:/i.test(address) && URL.canParse(address)) return new URL(address);
  throw new ModelFailureError(
    "settings",
    `Set ${proxy.name} to an HTTP proxy's address, such as http://proxy.example:3128.`,
  );
}

export function isLoopback({ hostname }: URL): boolean {
  return /^(localhost|127(\.\d+){3}|0\.0\.0\.0|\[::1?\])$/.test(hostname);
}

function covers(entry: string, url: URL): boolean {
  const host = url.hostname.replace(/^\[|\]$/g, "");
  if (entry === "*" || entry === host) return true;
  if (entry.includes("/")) return inSubnet(host, entry);
  const [, name, port] = /^\*?\.?\[?(.+?)\]?(?::(\d+))?$/.exec(entry) ?? [];
  if (port && port !== (url.port || (url.protocol === "https:" ? "443" : "80"))) return false;
  return name !== undefined && (host === name || host.endsWith(`.${name}`));
}

function inSubnet(host: string, subnet: string): boolean {
  const [network = "", length] = subnet.split("/");
  const version = isIP(network);
  const bits = Number(length);
  if (version === 0 || version !== isIP(host) || !Number.isInteger(bits)) return false;
  if (bits < 0 || bits > (version === 4 ? 32 : 128)) return false;
  const family = version === 4 ? "ipv4" : "ipv6";
  const list = new BlockList();
  list.addSubnet(network, bits, family);
  return list.check(host, family);
}
