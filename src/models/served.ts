import { json } from "node:stream/consumers";
import type { Env } from "../system/env.ts";
import { WaymarkError } from "../text/errors.ts";
import { say, wordsIn } from "../text/messages/index.ts";
import type { Server } from "./backend.ts";
import { failureDetails, isUnreachable } from "./failure/details.ts";
import { explainFailure } from "./failure/explain.ts";
import { listedModels } from "./hosted/parameter-count.ts";
import { HttpClient } from "./http/client.ts";
import { withExtra } from "./http/headers.ts";
import { chatModelsIn } from "./ollama/installed.ts";

const TIMEOUT_SECONDS = 5;

/** The names of the models on Ollama or a compatible server. Throws a `WaymarkError` that says why there are none. */
export async function servedModels(server: Server, isOllama: boolean, env: Env): Promise<string[]> {
  const { url, key } = server;
  const client = new HttpClient(env, TIMEOUT_SECONDS);
  const request = {
    headers: withExtra({ ...(key && { authorization: `Bearer ${key}` }) }, server.headers),
    signal: AbortSignal.timeout(TIMEOUT_SECONDS * 1000),
  };
  try {
    if (isOllama) return chatModelsIn(await json(await client.expectOk(new URL("api/tags", url), request)));
    return (await listedModels({ url, client }, request)).map(({ id }) => id);
  } catch (error) {
    const details = failureDetails(error);
    if (details.status !== 401 && !isUnreachable(details)) throw new WaymarkError("refused", say("connect_no_list"));
    throw new WaymarkError("refused", wordsIn(explainFailure(details, { id: url.host, server }, 0), "message"));
  } finally {
    await client.close();
  }
}
