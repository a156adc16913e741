import * as z from "zod";
import type { Tool } from "../../engine/ports.ts";
import { messageOf } from "../../text/errors.ts";
import { clip, count } from "../../text/text.ts";
import { Connection } from "./connection.ts";
import { toolName } from "./names.ts";
import { SignInNeeded } from "./oauth/tokens.ts";
import { toolResult } from "./result.ts";
import { argumentShape } from "./schema.ts";
import type { McpServer } from "./server.ts";
import type { TransportOptions } from "./transport.ts";

const MAX_DESCRIPTION = 4000;
const MAX_INSTRUCTIONS = 2000;

const listedSchema = z.object({
  name: z.string().min(1),
  description: z.string().catch(""),
  inputSchema: z.unknown().optional(),
  annotations: z.object({ readOnlyHint: z.boolean() }).catch({ readOnlyHint: false }),
});
type Listed = z.infer<typeof listedSchema>;

export interface McpOptions extends TransportOptions {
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
  /** For the system prompt: what the servers say about their tools. */
  instructions: string[];
  /** The same servers, with those asked again whose tools have changed, or which wanted a sign-in. */
  refreshed(signal?: AbortSignal): Promise<McpTools>;
  /** Resolves once every process that was started has ended. */
  close(): Promise<void>;
}

interface Started {
  name: string;
  connection: Connection;
  listed: Listed[];
  warning?: string;
  wantsSignIn?: boolean;
}

/** Starts the servers side by side. It never rejects: a server that fails is a warning. Import this module lazily. */
export async function connectMcp(servers: Record<string, McpServer>, options: McpOptions): Promise<McpTools> {
  const { reserved, signal, startSeconds = 15, callSeconds = 120, ...rest } = options;
  const started = Object.entries(servers).map(([name, server]) =>
    listTools(name, new Connection(server, { ...rest, name, startSeconds, callSeconds }), signal),
  );
  return toolsOf(await Promise.all(started), reserved);
}

function toolsOf(started: Started[], reserved: string[]): McpTools {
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
    instructions: started.flatMap(({ name, listed, connection: { instructions = "" } }) =>
      listed.length > 0 && instructions.trim()
        ? `The MCP server "${name}" says this about its tools:\n${clip(instructions.trim(), MAX_INSTRUCTIONS)}`
        : [],
    ),
    async refreshed(signal) {
      const again = started.map((one) =>
        one.wantsSignIn || one.connection.toolsChanged ? listTools(one.name, one.connection, signal) : one,
      );
      return toolsOf(await Promise.all(again), reserved);
    },
    async close(): Promise<void> {
      await Promise.allSettled(started.map(({ connection }) => connection.close()));
    },
  };
}

async function listTools(name: string, connection: Connection, signal?: AbortSignal): Promise<Started> {
  try {
    const entries = await connection.listTools(signal);
    const listed = entries.flatMap((entry) => listedSchema.safeParse(entry).data ?? []);
    const nameless = entries.length - listed.length;
    const warning = `The MCP server "${name}" lists ${count(nameless, "tool")} with no name, left out.`;
    return { name, connection, listed, ...(nameless > 0 && { warning }) };
  } catch (error) {
    const wantsSignIn = error instanceof SignInNeeded;
    await (wantsSignIn ? connection.disconnect() : connection.close());
    const advice = wantsSignIn ? "" : " Check its entry under mcpServers.";
    const warning = `The MCP server "${name}" is left out: ${messageOf(error)}.${advice}`;
    return { name, connection, listed: [], warning, wantsSignIn };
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
          warning:
            error instanceof SignInNeeded ? `The MCP server "${server}" refused a call: ${error.message}.` : undefined,
          text: `The call to the MCP server "${server}" failed: ${messageOf(error)}.${readOnlyHint || error instanceof SignInNeeded ? "" : " It may have had an effect, so look before you repeat it."}`,
        })),
    }),
  };
}
