import { say } from "../../text/messages/index.ts";
import type { ModelOptions, Source } from "../backend.ts";
import { type EnvSettings, firstSet } from "../env-settings.ts";
import { mergeHeaders } from "../http/headers.ts";
import { ollamaUrl } from "./address.ts";

/** Ollama's own default of 4,096 holds too little, and a model's full window can take more memory than a machine has. */
const OLLAMA_WINDOW = 32_768;

export function ollamaSource(name: string, options: ModelOptions, envSettings: EnvSettings): Source {
  const server = {
    url: ollamaUrl(options.env, options.baseUrl),
    key: firstSet(options.env, ["OLLAMA_API_KEY"])?.value,
    headers: mergeHeaders(options.headers),
    keyVariable: "OLLAMA_API_KEY",
    ifDown: say("fix_ollama"),
    ifUnknown: say("fix_pull", { name }),
  };
  return {
    id: `ollama/${name}`,
    window: OLLAMA_WINDOW,
    server,
    free: server.url.hostname !== "ollama.com" && !/[:-]cloud$/i.test(name),
    load: async () =>
      new (await import("./backend.ts")).OllamaBackend(name, server, options, envSettings, OLLAMA_WINDOW),
  };
}
