import { BlockList, isIP } from "node:net";
import { json } from "node:stream/consumers";
import * as z from "zod";
import type { HttpClient, HttpRequest } from "../http/client.ts";
import { type ExtraHeaders, withExtra } from "../http/headers.ts";
import { isLoopback } from "../http/proxy.ts";

/** A model on a server, for the requests that ask about it. */
export interface ServedModel {
  url: URL;
  name: string;
  client: HttpClient;
  key?: string;
  headers: ExtraHeaders;
}

const TIMEOUT_MS = 2000;
const LOCAL_NAME = /^[^.]+$|\.(local|lan|internal|home\.arpa|ts\.net)$/;
const PRIVATE_RANGES = { "10.0.0.0": 8, "100.64.0.0": 10, "172.16.0.0": 12, "192.168.0.0": 16, "fc00::": 7 };

const count = z.number().positive();
const Shown = z.object({ model_info: z.object({ "general.parameter_count": count }) });
const Listed = z.object({
  data: z.array(z.object({ id: z.string(), meta: z.object({ n_params: count.optional() }).nullish() })),
});

/**
 * The number of a model's parameters, from a server that tells: llama.cpp's in its list of models, and Ollama on a route
 * of its own. Any other answer, or none, leaves it unknown. Hosted services do not tell, so they are not asked.
 */
export async function askParameterCount(
  { url, name, client, key, headers }: ServedModel,
  isOllama: boolean,
): Promise<number | undefined> {
  if (!isOllama && !isOnOwnNetwork(url)) return undefined;
  const options = {
    headers: withExtra({ ...(key && { authorization: `Bearer ${key}` }) }, headers),
    signal: AbortSignal.timeout(TIMEOUT_MS),
  };
  try {
    if (isOllama) {
      const post = { ...options, method: "POST", body: JSON.stringify({ model: name }) };
      const response = await client.expectOk(new URL("/api/show", url), post);
      return Shown.parse(await json(response)).model_info["general.parameter_count"];
    }
    const data = await listedModels({ url, client }, options);
    // A server with one model answers to any name.
    return (data.length === 1 ? data[0] : data.find(({ id }) => id === name))?.meta?.n_params;
  } catch {
    return undefined;
  }
}

/** The list of models of a server that speaks OpenAI's protocol. */
export async function listedModels(
  { url, client }: Pick<ServedModel, "url" | "client">,
  request: HttpRequest,
): Promise<z.infer<typeof Listed>["data"]> {
  const list = new URL(`${url.pathname.replace(/\/$/, "")}/models${url.search}`, url);
  return Listed.parse(await json(await client.expectOk(list, request))).data;
}

function isOnOwnNetwork(url: URL): boolean {
  if (isLoopback(url)) return true;
  const host = url.hostname.replace(/^\[|\]$/g, "");
  if (!isIP(host)) return LOCAL_NAME.test(host);
  const family = (address: string): "ipv4" | "ipv6" => (isIP(address) === 4 ? "ipv4" : "ipv6");
  const ranges = new BlockList();
  for (const [start, bits] of Object.entries(PRIVATE_RANGES)) ranges.addSubnet(start, bits, family(start));
  return ranges.check(host, family(host));
}
