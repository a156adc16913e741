import { json } from "node:stream/consumers";
import * as z from "zod";
import type { Env } from "../../system/env.ts";
import { HttpClient } from "../http/client.ts";
import { ollamaUrl } from "./address.ts";

const TIMEOUT_SECONDS = 2;
const Tags = z.object({
  models: z.array(z.object({ name: z.string(), details: z.object({ family: z.string().nullish() }).nullish() })),
});

/** The chat models of a running Ollama, the latest first. None where it is not running. */
export async function ollamaModels(env: Env): Promise<string[]> {
  const client = new HttpClient(env, TIMEOUT_SECONDS);
  try {
    const signal = AbortSignal.timeout(TIMEOUT_SECONDS * 1000);
    const response = await client.expectOk(new URL("api/tags", ollamaUrl(env)), { signal });
    return chatModelsIn(await json(response)).map((name) => `ollama/${name}`);
  } catch {
    return [];
  } finally {
    await client.close();
  }
}

/** Reads the answer of `api/tags`. */
export function chatModelsIn(tags: unknown): string[] {
  return Tags.parse(tags)
    .models.filter(({ name, details }) => !/embed|bert/i.test(`${name} ${details?.family}`))
    .map(({ name }) => name);
}
