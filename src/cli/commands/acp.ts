import { runAcp } from "../../acp/index.ts";
import { agentOptions } from "../flags.ts";
import { tell } from "../output/print.ts";
import type { Handler } from "./handler.ts";

const WHERE_KEYS_GO =
  "Waymark stores no key. Give it one, such as ANTHROPIC_API_KEY, under env in the editor's entry for it, or start Ollama.";

export const acp: Handler = async (words, flags) => {
  if (!flags.setup) return runAcp(agentOptions(flags));
  const code = await (await import("./doctor.ts")).doctor(words, flags);
  tell(WHERE_KEYS_GO);
  return code;
};
