import type { McpTools } from "../../tools/mcp/index.ts";
import type { McpServer } from "../api.ts";
import type { AgentConfig } from "./config.ts";

/** An agent's MCP connections. Sessions with the same servers share them. */
export class McpConnections {
  readonly #connected = new Map<string, Promise<McpTools>>();

  constructor(private readonly config: AgentConfig) {}

  async connect(
    servers: Record<string, McpServer>,
    signal: AbortSignal,
  ): Promise<Omit<McpTools, "close" | "refreshed">> {
    if (Object.keys(servers).length === 0) return { tools: [], warnings: [], instructions: [] };
    const key = JSON.stringify(servers);
    const connecting =
      this.#connected.get(key)?.then((known) => known.refreshed(signal)) ?? this.#start(servers, signal);
    this.#connected.set(key, connecting);
    const connected = await connecting;
    // Where nothing came up, or the start was cut short, the next run tries again.
    if ((connected.tools.length === 0 || signal.aborted) && this.#connected.delete(key)) await connected.close();
    return connected;
  }

  async close(): Promise<void> {
    await Promise.all([...this.#connected.values()].map(async (connecting) => (await connecting).close()));
  }

  async #start(servers: Record<string, McpServer>, signal: AbortSignal): Promise<McpTools> {
    const { root, env, state, toolNames: reserved } = this.config;
    const { connectMcp } = await import("../../tools/mcp/index.ts");
    return connectMcp(servers, { cwd: root ?? process.cwd(), env, state, reserved, signal });
  }
}
