import type { IncomingMessage } from "node:http";
import { json } from "node:stream/consumers";
import * as z from "zod";
import type { Env } from "../../system/env.ts";
import { messageOf } from "../../text/errors.ts";
import { say } from "../../text/messages/index.ts";
import { firstSet } from "../env-settings.ts";
import { ModelFailureError } from "../failure/error.ts";
import { httpUrl } from "../http/address.ts";
import type { HttpClient, HttpRequest } from "../http/client.ts";
import type { HubRef } from "./ref.ts";
import { PART } from "./store.ts";

export interface HubFile {
  repo: string;
  path: string;
  size: number;
  sha256?: string;
}

const Tree = z.array(
  z.object({ path: z.string(), size: z.number().default(0), lfs: z.object({ oid: z.string() }).nullish() }),
);
const MOST_REDIRECTS = 5;
const LISTING_SECONDS = 20;

/** Hugging Face, or the mirror that HF_ENDPOINT names. */
export class Hub {
  readonly url: URL;
  private readonly token: string | undefined;

  constructor(
    private readonly client: HttpClient,
    env: Env,
  ) {
    this.url = httpUrl(`${firstSet(env, ["HF_ENDPOINT"])?.value.replace(/\/+$/, "") ?? "https://huggingface.co"}/`);
    this.token = firstSet(env, ["HF_TOKEN"])?.value;
  }

  /** The files of one quantization, in order. */
  async filesOf({ repo, quant }: HubRef, signal: AbortSignal): Promise<HubFile[]> {
    const inTime = AbortSignal.any([signal, AbortSignal.timeout(LISTING_SECONDS * 1000)]);
    const response = await this.get(`api/models/${repo}/tree/main?recursive=true`, { signal: inTime }).catch(
      (error) => {
        const why = inTime.aborted ? "no answer" : (error.code ?? messageOf(error));
        throw new ModelFailureError("unavailable", say("model_hub_unreachable", { hub: this.url.origin, repo, why }));
      },
    );
    this.expectFound(repo, response);
    const tree = Tree.safeParse(await json(response).catch(() => undefined)).data;
    if (!tree)
      throw new ModelFailureError("unavailable", `${this.url.origin} sent no list of files: check HF_ENDPOINT.`);
    const files = tree.map(({ path, size, lfs }) => ({ repo, path, size, sha256: lfs?.oid }));
    return chosen(files, { repo, quant });
  }

  /** The file from this byte on, or from its start (status 200) where the server knows no ranges. */
  async read({ repo, path }: HubFile, start: number, signal: AbortSignal): Promise<IncomingMessage> {
    const route = `${repo}/resolve/main/${path.split("/").map(encodeURIComponent).join("/")}`;
    const response = await this.get(route, { signal, headers: start > 0 ? { range: `bytes=${start}-` } : {} });
    if ((response.statusCode ?? 0) < 500) this.expectFound(repo, response);
    return response;
  }

  private expectFound(repo: string, response: IncomingMessage): void {
    const { statusCode: status } = response;
    if (status === 200 || status === 206) return;
    response.destroy();
    // The hub answers 401 for a name that it does not have, so as not to reveal private ones.
    if (status === 401 || status === 404) {
      throw new ModelFailureError("settings", say("model_hub_unknown", { hub: this.url.origin, repo, status }));
    }
    throw new ModelFailureError(
      "unavailable",
      say("model_hub_refused", { hub: this.url.origin, repo, status: status ?? "" }),
    );
  }

  /** Follows redirects. The token goes to the hub alone, not to the storage that it points to. */
  private async get(route: string, request: HttpRequest): Promise<IncomingMessage> {
    let url = new URL(route, this.url);
    for (let hops = 0; ; hops++) {
      const credentials = this.token && url.origin === this.url.origin && { authorization: `Bearer ${this.token}` };
      const response = await this.client.send(url, { ...request, headers: { ...request.headers, ...credentials } });
      const { location } = response.headers;
      if (!location || !String(response.statusCode).startsWith("3") || hops === MOST_REDIRECTS) return response;
      response.resume();
      url = new URL(location, url);
    }
  }
}

function chosen(files: HubFile[], { repo, quant }: HubRef): HubFile[] {
  const models = files.filter(({ path }) => /\.gguf$/i.test(path) && !/mmproj|imatrix/i.test(path));
  const stemOf = ({ path }: HubFile): string =>
    path
      .replace(PART, "")
      .replace(/\.gguf$/i, "")
      .toUpperCase();
  const stems = [...new Set(models.map(stemOf))].sort((a, b) => a.length - b.length);
  // The shortest, so that Q4_K_M is not taken for UD-Q4_K_M.
  const stem = stems.find((name) => name.endsWith(quant) && !/[A-Z\d]$/.test(name.slice(0, -quant.length)));
  if (stem) return models.filter((file) => stemOf(file) === stem).sort((a, b) => a.path.localeCompare(b.path));
  const offered = [...new Set(stems.map((name) => name.split(/[-./]/).at(-1)))].sort().join(", ");
  const fix = offered
    ? `choose one of ${offered}`
    : "choose a repository of GGUF files, whose name often ends in -GGUF";
  throw new ModelFailureError("settings", `${repo} has no ${quant} file: ${fix}.`);
}
