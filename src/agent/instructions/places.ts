import { homedir } from "node:os";
import { dirname, join } from "node:path";
import type { Env } from "../../system/env.ts";
import { pathsNamedBy } from "../../workspace/files/access/credentials.ts";
import { checkoutOf } from "../../workspace/files/access/git-folders.ts";
import { realPath, within } from "../../workspace/files/paths.ts";
import { foldersBetween } from "../../workspace/shell/paths.ts";
import { userSettingsFile } from "../settings/folders.ts";

export type Owner = "user" | "project";

/** A file or a folder to look in. It need not exist. */
export interface Place {
  path: string;
  owner: Owner;
}

/** Where one project's instructions, skills and commands are looked for. */
export interface Places {
  root: string;
  /** The repository's root, or the project's where there is none. A project's file reaches nothing beyond it. */
  top: string;
  /** From `top` down to `root`. */
  folders: string[];
  home: string;
  state: string;
  env: Env;
  /** The user's folder for each agent. Absent where the user's files are not to be read. */
  user?: Record<"waymark" | "claude" | "codex" | "agents" | "cursor" | "opencode", string>;
}

const PROJECT_SKILLS = [".agents/skills", ".claude/skills", ".codex/skills"];
const PROJECT_COMMANDS = [".claude/commands", ".cursor/commands", ".opencode/commands", ".opencode/command"];

export function placesOf(root: string, state: string, env: Env, withUser: boolean): Places {
  const home = realPath(env.HOME || homedir());
  const checkout = checkoutOf(root);
  // A repository of dotfiles must not put the whole home folder within reach of every project in it.
  const top = checkout !== undefined && within(checkout, home) === undefined ? checkout : root;
  const named = (variable: string, usual: string): string => pathsNamedBy(variable, env)[0] ?? join(home, usual);
  const user = {
    waymark: dirname(userSettingsFile(env)),
    claude: named("CLAUDE_CONFIG_DIR", ".claude"),
    codex: named("CODEX_HOME", ".codex"),
    agents: join(home, ".agents"),
    cursor: join(home, ".cursor"),
    opencode: join(named("XDG_CONFIG_HOME", ".config"), "opencode"),
  };
  const folders = [...new Set([top, ...foldersBetween(top, root), root])];
  return { root, top, folders, home, state, env, ...(withUser && { user }) };
}

/** In order of precedence. The user's come first, so that a repository cannot take over a name that they rely on. */
export function skillPlaces(places: Places): Place[] {
  const { user } = places;
  const own = user ? [user.waymark, user.agents, user.claude, user.codex] : [];
  return inOrder(
    places,
    own.map((folder) => join(folder, "skills")),
    PROJECT_SKILLS,
  );
}

export function commandPlaces(places: Places): Place[] {
  const { user } = places;
  const own = user ? [user.waymark, user.claude, user.cursor, user.opencode] : [];
  const prompts = user ? [join(user.codex, "prompts")] : [];
  return inOrder(places, [...own.map((folder) => join(folder, "commands")), ...prompts], PROJECT_COMMANDS);
}

function inOrder({ folders }: Places, own: string[], names: string[]): Place[] {
  const shared = folders.toReversed().flatMap((folder) => names.map((name) => join(folder, name)));
  return [
    ...own.map((path): Place => ({ path, owner: "user" })),
    ...shared.filter((path) => !own.includes(path)).map((path): Place => ({ path, owner: "project" })),
  ];
}
