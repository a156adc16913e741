import { EFFORTS } from "../../session/effort.ts";
import type { Backend } from "../backend.ts";
import { connect as connectChat } from "./chat-completions.ts";
import type { Connection } from "./connection.ts";

/** Claude caches only what is marked, and OpenRouter's own routers may choose it. */
const MAY_BE_CLAUDE = /^~?(anthropic|openrouter)\//;
const REASONS_ONLY_IF_ASKED = /^(openai\/gpt-5\.[1-4]|anthropic\/claude-([a-z]+-4|3\.7))/;

export function connect(connection: Connection): Backend {
  const { name } = connection;
  return connectChat(connection, {
    headers: { "x-title": "Waymark" },
    efforts: EFFORTS.filter((effort) => effort !== "auto" || REASONS_ONLY_IF_ASKED.test(name)),
    fields: (effort) => ({
      cache_control: MAY_BE_CLAUDE.test(name) ? { type: "ephemeral" } : undefined,
      reasoning: effort && { effort: effort === "auto" ? "medium" : effort },
    }),
  });
}
