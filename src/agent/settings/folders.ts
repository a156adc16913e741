import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { isAbsolute, join, resolve } from "node:path";
import type { Env } from "../../system/env.ts";

export const SETTINGS_FILE = "waymark.json";

/** Where sessions, snapshots and models are kept, as an absolute path. It need not exist yet. */
export function stateFolder(env: Env): string {
  return ownHome(env) ?? platformFolder(env, env.XDG_STATE_HOME, ".local/state");
}

/** The user's settings file, which need not exist. One in `WAYMARK_HOME` is preferred to the platform's. */
export function userSettingsFile(env: Env): string {
  const home = ownHome(env);
  if (home && existsSync(join(home, SETTINGS_FILE))) return join(home, SETTINGS_FILE);
  return join(platformFolder(env, env.XDG_CONFIG_HOME, ".config"), SETTINGS_FILE);
}

function ownHome(env: Env): string | undefined {
  // No shell expands the `~` of a variable that was set in an editor's settings or a workflow.
  return env.WAYMARK_HOME ? resolve(env.WAYMARK_HOME.replace(/^~(?=\/|$)/, () => userHome(env))) : undefined;
}

/** The XDG specification says to ignore a relative path. */
function platformFolder(env: Env, xdg: string | undefined, usual: string): string {
  if (xdg && isAbsolute(xdg)) return join(xdg, "waymark");
  return resolve(userHome(env), process.platform === "darwin" ? "Library/Application Support" : usual, "waymark");
}

export function userHome(env: Env): string {
  return env.HOME || homedir();
}
