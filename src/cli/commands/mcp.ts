import { spawn } from "node:child_process";
import { signIn, signOut } from "../../agent/mcp-sign-in.ts";
import { WaymarkError } from "../../text/errors.ts";
import { interruption, isAttended } from "../context.ts";
import { agentOptions, type Flags } from "../flags.ts";
import { print, printJson, tell } from "../output/print.ts";
import type { Handler } from "./handler.ts";

export const mcp: Handler = async ([verb, server, ...more], flags) => {
  if (server && more.length === 0 && verb === "login") return login(server, flags);
  if (server && more.length === 0 && verb === "logout") return logout(server, flags);
  const usage = "Use waymark mcp login SERVER, or waymark mcp logout SERVER. waymark doctor lists the servers.";
  throw new WaymarkError("invalid", usage);
};

async function login(server: string, flags: Flags): Promise<number> {
  const open = (url: string): void => {
    if (flags.json) printJson({ server, url });
    else tell("Sign in on this page, in a browser on this machine:", url);
    // Where no browser opens, the address above will do.
    if (isAttended(flags))
      spawn(process.platform === "darwin" ? "open" : "xdg-open", [url], { stdio: "ignore", detached: true })
        .on("error", () => {})
        .unref();
  };
  const signal = interruption();
  try {
    await signIn(agentOptions(flags), server, { open, signal });
  } catch (error) {
    if (signal.aborted) return 130;
    throw error;
  }
  if (flags.json) printJson({ server, signedIn: true });
  else print(`Signed in to ${server}. The next run has its tools.`);
  return 0;
}

async function logout(server: string, flags: Flags): Promise<number> {
  const result = await signOut(agentOptions(flags), server);
  const text = {
    revoked: `Signed out of ${server}.`,
    forgotten: `Signed out of ${server}. Its tokens are deleted here, but it did not confirm that they are revoked.`,
    none: `You were not signed in to ${server}.`,
  }[result];
  if (flags.json) printJson({ server, signedIn: false, revoked: result === "revoked" });
  else print(text);
  return 0;
}
