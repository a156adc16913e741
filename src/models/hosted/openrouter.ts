import type { Backend } from "../backend.ts";
import { connect as connectChat } from "./chat-completions.ts";
import type { Connection } from "./connection.ts";

export function connect(connection: Connection): Backend {
  const isClaude = connection.name.startsWith("anthropic/");
  const body = isClaude ? { cache_control: { type: "ephemeral" } } : {};
  return connectChat(connection, { headers: { "X-Title": "Waymark" }, body });
}
