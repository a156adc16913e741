import { resolve } from "node:path";
import { SSEClientTransport, StreamableHTTPClientTransport, type Transport } from "@modelcontextprotocol/client";
import type { Env } from "../../system/env.ts";
import { serverEnvironment } from "./environment.ts";
import { StoredSignIn } from "./oauth/sign-ins.ts";
import { tokensFrom } from "./oauth/tokens.ts";
import type { McpServer } from "./server.ts";
import { ProcessTransport } from "./stdio.ts";

export interface TransportOptions {
  cwd: string;
  env: Env;
  /** The state folder, which holds the user's sign-ins. */
  state?: string;
}

/** A server that is given a header of its own for that gets no stored token. */
export function takesSignIn(server: McpServer): boolean {
  return "url" in server && !Object.keys(server.headers ?? {}).some((name) => /^authorization$/i.test(name));
}

export function transportFor(server: McpServer, { cwd, env, state }: TransportOptions, sse: boolean): Transport {
  if ("command" in server) {
    const { command, args = [] } = server;
    return new ProcessTransport({
      command,
      args,
      cwd: resolve(cwd, server.cwd ?? "."),
      env: serverEnvironment(server.env, env),
    });
  }
  if (!/^https?:\/\//i.test(server.url) || !URL.canParse(server.url))
    throw new Error("its url is not an http(s) address");
  const authProvider = state && takesSignIn(server) ? tokensFrom(new StoredSignIn(state, server.url)) : undefined;
  const options = { requestInit: { headers: server.headers }, authProvider };
  const Http = sse || server.type === "sse" ? SSEClientTransport : StreamableHTTPClientTransport;
  return new Http(new URL(server.url), options);
}
