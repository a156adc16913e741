import type { ModelOptions, Source } from "../backend.ts";
import { firstSet, type Tuning } from "../tuning.ts";
import { ollamaUrl } from "./address.ts";

/** Ollama's own default of 4,096 holds too little, and a model's full window can take more memory than a machine has. */
const OLLAMA_WINDOW = 32_768;

export function ollamaSource(name: string, options: ModelOptions, tuning: Tuning): Source {
  const server = {
    url: ollamaUrl(options.env, options.baseUrl),
    key: firstSet(options.env, ["OLLAMA_API_KEY"])?.value,
    keyVariable: "OLLAMA_API_KEY",
    ifDown: "start Ollama with `ollama serve`, or set OLLAMA_HOST to where it runs",
    ifUnknown: `fetch it with \`ollama pull ${name}\`, or take a name from \`ollama list\``,
  };
  return {
    id: `ollama/${name}`,
    window: OLLAMA_WINDOW,
    server,
    load: async () => new (await import("./backend.ts")).OllamaBackend(name, server, options, tuning, OLLAMA_WINDOW),
  };
}
