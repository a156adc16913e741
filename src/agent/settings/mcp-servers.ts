import type { Env } from "../../system/env.ts";
import { visibleText } from "../../text/display.ts";
import type { McpServer } from "../api.ts";
import type { WrittenServer } from "./schema.ts";
import { expandVariables } from "./variables.ts";

/** The servers that are on and whose variables are set, by name. */
export function usableServers(
  servers: Record<string, WrittenServer>,
  env: Env,
  warnings: Set<string>,
): [string, McpServer][] {
  return Object.entries(servers).flatMap(([name, written]): [string, McpServer][] => {
    if (written.disabled) return [];
    const { server, unset } = expandServer(written, env);
    if (unset === undefined) return [[name, server]];
    warnings.add(visibleText(`The MCP server "${name}" is left out, because ${unset} is not set.`));
    return [];
  });
}

function expandServer(written: WrittenServer, env: Env): { server: McpServer; unset?: string } {
  let unset: string | undefined;
  const expand = (text: string): string => expandVariables(text, env, (name) => (unset ??= name));
  const expandAll = (texts: Record<string, string>): Record<string, string> =>
    Object.fromEntries(Object.entries(texts).map(([name, text]) => [name, expand(text)]));
  const { command = "", args, env: variables, cwd, url, type, headers } = written;
  const { callbackPort, ...texts } = written.oauth ?? {};
  const oauth = written.oauth && { ...expandAll(texts), callbackPort };
  const server: McpServer = url
    ? {
        url: expand(url),
        ...(type && { type }),
        ...(headers && { headers: expandAll(headers) }),
        ...(oauth && { oauth }),
      }
    : {
        command: expand(command),
        ...(args && { args: args.map(expand) }),
        ...(variables && { env: expandAll(variables) }),
        ...(cwd && { cwd: expand(cwd) }),
      };
  return { server, unset };
}
