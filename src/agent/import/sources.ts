import { existsSync } from "node:fs";
import { join } from "node:path";
import { getNodeValue } from "jsonc-parser";
import type { Env } from "../../system/env.ts";
import { messageOf } from "../../text/errors.ts";
import { isObject, type JsonObject, objectIn } from "../../text/json.ts";
import { parseJson, readText } from "../settings/file.ts";
import { userHome } from "../settings/folders.ts";
import { type Entry, hooksIn, serversIn } from "./entries.ts";

export const OTHER_AGENTS = ["claude", "codex", "cursor"] as const;
export type OtherAgent = (typeof OTHER_AGENTS)[number];

/** One file of another agent's. What it sets for this project alone has the `project` scope, wherever the file is. */
export interface Source {
  agent: OtherAgent;
  file: string;
  scope: "project" | "user";
  entries: Entry[];
}

/** Claude Code keeps its history in the same file as its servers. */
const MAX_MEGABYTES = 100;

type Place = [agent: OtherAgent, file: string, scope: Source["scope"], read: (content: JsonObject) => Entry[]];

/** The sources that hold anything, those that take precedence first. A broken file is an entry that says so. */
export async function findSources(root: string, env: Env): Promise<Source[]> {
  const home = userHome(env);
  const claude = env.CLAUDE_CONFIG_DIR || join(home, ".claude");
  const claudeState = join(env.CLAUDE_CONFIG_DIR || home, ".claude.json");
  const codex = env.CODEX_HOME || join(home, ".codex");
  const declined: unknown[] = [];
  const ofClaude = (settings: JsonObject): Entry[] => {
    declined.push(...[settings.disabledMcpjsonServers].flat());
    return hooksIn(settings.hooks, settings.disableAllHooks === true);
  };
  const ofThisProject = ({ projects }: JsonObject): Entry[] => {
    const own = isObject(projects) && isObject(projects[root]) ? projects[root] : {};
    declined.push(...[own.disabledMcpjsonServers, own.disabledMcpServers].flat());
    return serversIn(own.mcpServers, declined);
  };
  const ofCodex = (config: JsonObject): Entry[] => [...serversIn(config.mcp_servers), ...hooksIn(config.hooks)];
  const ofCursor = (content: JsonObject): Entry[] => [...serversIn(content.mcpServers), ...hooksIn(content.hooks)];
  const inFolders = (scope: Source["scope"], codex: string, cursor: string): Place[] => [
    ["codex", join(codex, "config.toml"), scope, ofCodex],
    ["codex", join(codex, "hooks.json"), scope, ofCodex],
    ["cursor", join(cursor, "mcp.json"), scope, ofCursor],
    ["cursor", join(cursor, "hooks.json"), scope, ofCursor],
  ];
  const ofUser: Place[] = [
    ["claude", join(claude, "settings.json"), "user", ofClaude],
    ["claude", claudeState, "user", ({ mcpServers }) => serversIn(mcpServers)],
    ...inFolders("user", codex, join(home, ".cursor")),
  ];
  const ofProject: Place[] = [
    ["claude", join(root, ".claude/settings.local.json"), "project", ofClaude],
    ["claude", join(root, ".claude/settings.json"), "project", ofClaude],
    ["claude", claudeState, "project", ofThisProject],
    ["claude", join(root, ".mcp.json"), "project", ({ mcpServers }) => serversIn(mcpServers, declined)],
    ...inFolders("project", join(root, ".codex"), join(root, ".cursor")),
  ];
  // Where the project is the home folder, these are the user's files.
  const isTwice = ([, file]: Place): boolean => file !== claudeState && ofUser.some(([, own]) => own === file);
  const sources: Source[] = [];
  for (const [agent, file, scope, read] of [...ofProject.filter((place) => !isTwice(place)), ...ofUser]) {
    if (!existsSync(file)) continue;
    const entries = await contentOf(file).then(read, (error: unknown): Entry[] =>
      file === claudeState && scope === "project"
        ? []
        : [{ kind: "unusable", what: "The file", why: messageOf(error) }],
    );
    if (entries.length > 0) sources.push({ agent, file, scope, entries });
  }
  return sources;
}

async function contentOf(file: string): Promise<JsonObject> {
  const text = await readText(file, MAX_MEGABYTES);
  if (file.endsWith(".toml")) return parseToml(text);
  const invalid = (offset: number, cause: string): Error =>
    new Error(`line ${text.slice(0, offset).split("\n").length}: ${cause}`);
  const lenient = (): JsonObject => {
    const tree = parseJson(text, invalid);
    return tree ? getNodeValue(tree) : {};
  };
  return objectIn(text) ?? lenient();
}

async function parseToml(text: string): Promise<JsonObject> {
  const { parse, TomlError } = await import("smol-toml");
  try {
    return parse(text);
  } catch (error) {
    // The rest of its message quotes the lines around, which may hold a secret.
    throw error instanceof TomlError ? new Error(`line ${error.line}: ${error.message.split("\n")[0]}`) : error;
  }
}
