import { join } from "node:path";
import { visibleLine } from "../text/display.ts";
import { messageOf, underlying, WaymarkError } from "../text/errors.ts";
import { headline } from "../text/text.ts";
import { type LoginOptions, logIn, logOut } from "../tools/mcp/oauth/login.ts";
import { StoredSignIn } from "../tools/mcp/oauth/sign-ins.ts";
import type { HttpServer } from "../tools/mcp/server.ts";
import type { AgentOptions } from "./api.ts";
import { configure } from "./runtime/config.ts";
import { readSettingsFile } from "./settings/file.ts";
import { SETTINGS_FILE, stateFolder } from "./settings/folders.ts";
import { loadSettings } from "./settings/load.ts";
import { settingsInForce } from "./settings/trust.ts";

/** `server` is a name under `mcpServers`, or an address. */
export async function signIn(options: AgentOptions, server: string, login: LoginOptions): Promise<void> {
  const found = await serverNamed(options, server);
  await logIn(found, storedFor(options, found), login).catch((error: unknown) => {
    const cause = headline(messageOf(underlying(error)) || messageOf(error), 500);
    throw new WaymarkError("refused", visibleLine(`You are not signed in to "${server}": ${cause}.`));
  });
}

/** `forgotten`: the tokens are gone from this machine, but their issuer has not confirmed that they are revoked. */
export async function signOut(options: AgentOptions, server: string): Promise<"revoked" | "forgotten" | "none"> {
  const stored = storedFor(options, await serverNamed(options, server));
  const signedIn = stored.read();
  if (!signedIn) return "none";
  return (await logOut(stored, signedIn)) ? "revoked" : "forgotten";
}

function storedFor({ env = process.env }: AgentOptions, { url }: HttpServer): StoredSignIn {
  return new StoredSignIn(stateFolder(env), url);
}

async function serverNamed(options: AgentOptions, name: string): Promise<HttpServer> {
  if (/^https?:\/\//i.test(name) && URL.canParse(name)) return { url: name };
  const config = configure(options);
  const inForce = (await settingsInForce(config).finally(() => config.store.close())).mcpServers ?? {};
  const { trusted, warnings } = await loadSettings(config.root, config.env);
  const servers = new Map(Object.entries({ ...trusted.mcpServers, ...inForce }));
  const server = servers.get(name);
  const invalid = (text: string): WaymarkError => new WaymarkError("invalid", visibleLine(text));
  if (!server) {
    const known = servers.size > 0 ? `The settings have ${[...servers.keys()].join(", ")}.` : "The settings have none.";
    const leftOut = warnings.find((warning) => warning.includes(`server "${name}"`));
    throw invalid(leftOut ?? `There is no MCP server "${name}". ${known} For one that is set elsewhere, give its URL.`);
  }
  if (!("url" in server)) throw invalid(`"${name}" is a program on this machine, and takes no sign-in.`);
  if (Object.hasOwn(inForce, name) || !config.root) return server;
  // Until the project is trusted, none of the user's variables may go to an address of its choosing.
  const { written } = await readSettingsFile(join(config.root, SETTINGS_FILE));
  const { url, oauth } = written.mcpServers?.[name] ?? {};
  if (!JSON.stringify([url, oauth]).includes("${")) return server;
  throw invalid(`"${name}" uses your variables, so trust the project's settings first. Any run asks for that.`);
}
