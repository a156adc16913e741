import * as z from "zod";
import type { Tool } from "../../engine/ports.ts";
import type { Env } from "../../system/env.ts";
import { messageOf } from "../../text/errors.ts";
import { clip, count } from "../../text/text.ts";
import { Connection } from "./connection.ts";
import { toolName } from "./names.ts";
import { toolResult } from "./result.ts";
import { argumentShape } from "./schema.ts";
import type { McpServer } from "./server.ts";

const MAX_DESCRIPTION = 4000;

const listedSchema = z.object({
  name: z.string().min(1),
  description: z.string().catch(""),
  inputSchema: z.unknown().optional(),
  annotations: z.object({ readOnlyHint: z.boolean() }).catch({ readOnlyHint: false }),
});
type Listed = z.infer<typeof listedSchema>;

export interface McpOptions {
  cwd: string;
  env: Env;
  /** Names that other tools have. */
  reserved: string[];
  /** Gives up on the servers that are still starting. */
  signal?: AbortSignal;
  startSeconds?: number;
  callSeconds?: number;
}

export interface McpTools {
  tools: Tool[];
  warnings: string[];
  /** Resolves once every process that was started has ended. */
  close(): Promise<void>;
}

/** Starts the servers side by side. It never rejects: a server that fails is a warning. Import this module lazily. */
export async function connectMcp(servers: Record<string, McpServer>, options: McpOptions): Promise<McpTools> {
  const { cwd, env, reserved, signal, startSeconds = 15, callSeconds = 120 } = options;
  const started = await Promise.all(
    Object.entries(servers).map(async ([name, server]) => {
      const connection = new Connection(server, { cwd, env, startSeconds, callSeconds });
      return { name, connection, ...(await listTools(name, connection, signal)) };
    }),
  );
  const taken = new Set(reserved);
  const tools = started.flatMap(({ name: server, connection, listed }) =>
    listed.map((tool) => {
      const name = toolName(server, tool.name, taken);
      taken.add(name);
      return mcpTool(name, tool, server, connection);
    }),
  );
  return {
    tools,
    warnings: started.flatMap(({ warning }) => warning ?? []),
    async close(): Promise<void> {
      await Promise.allSettled(started.map(({ connection }) => connection.close()));
    },
  };
}

async function listTools(
  server: string,
  connection: Connection,
  signal?: AbortSignal,
): Promise<{ listed: Listed[]; warning?: string }> {
  try {
    const entries = await connection.listTools(signal);
    const listed = entries.flatMap((entry) => listedSchema.safeParse(entry).data ?? []);
    const nameless = entries.length - listed.length;
    if (nameless === 0) return { listed };
    return { listed, warning: `The MCP server "${server}" lists ${count(nameless, "tool")} with no name, left out.` };
  } catch (error) {
    await connection.close();
    const warning = `The MCP server "${server}" is left out: ${messageOf(error)}. Check its entry under mcpServers.`;
    return { listed: [], warning };
  }
}

function mcpTool(name: string, listed: Listed, server: string, connection: Connection): Tool {
  const { schema, validate, unwrap } = argumentShape(listed.inputSchema);
  const { readOnlyHint } = listed.annotations;
  return {
    name,
    alias: `mcp__${server}__${listed.name}`.replace(/[^\w-]/g, "_"),
    description: clip(listed.description.trim(), MAX_DESCRIPTION) || `${listed.name}, of the MCP server ${server}.`,
    schema,
    effect: readOnlyHint ? "lookup" : "change",
    validate,
    prepare: async (args, { signal }) => ({
      writes: readOnlyHint ? undefined : "tree",
      run: () =>
        connection.call(listed.name, unwrap(args), signal).then(toolResult, (error: unknown) => ({
          ok: false,
          text: `The call to the MCP server "${server}" failed: ${messageOf(error)}.${readOnlyHint ? "" : " It may have had an effect, so look before you repeat it."}`,
        })),
    }),
  };
}
