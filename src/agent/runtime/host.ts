import type { Runner, Stop } from "../../engine/run/context.ts";
import type { Equipment, Host } from "../../engine/run/run-session.ts";
import { openProject, type ProjectWorkspace } from "../../workspace/project.ts";
import type { McpServer } from "../api.ts";
import { settingsForRun } from "../settings/trust.ts";
import type { Setup } from "./config.ts";
import type { Servers } from "./mcp-connections.ts";
import type { Models } from "./model-choice.ts";

/** What an agent's sessions share. */
export interface Parts extends Setup {
  models: Models;
  servers: Servers;
  /** MCP servers that came with a session, by its id. */
  sessionServers: Map<string, Record<string, McpServer>>;
}

const USUAL_TRIES = 3;
const ALPHABET = "0123456789abcdefghjkmnpqrstvwxyz";

/** Fifty random bits, in letters that are easy to type. An id is no secret. */
export function newId(): string {
  return Array.from({ length: 10 }, () => ALPHABET[Math.floor(Math.random() * ALPHABET.length)]).join("");
}

export function hostOf(parts: Parts): Host {
  return {
    attended: parts.options.attended ?? false,
    newId,
    project: parts.root,
    equip: (runner) => equip(parts, runner),
  };
}

/** The project, opened for a run or for one command. The caller closes it. */
export function workspaceOf({ root, state, env, options }: Setup, session: string): ProjectWorkspace | undefined {
  const { buffers: editor } = options;
  const buffers = editor && {
    read: (path: string) => editor.read(session, path),
    write: async (path: string, text: string) => editor.write?.(session, path, text),
  };
  return root === undefined ? undefined : openProject({ root, state, env, buffers });
}

async function equip(parts: Parts, runner: Runner): Promise<Equipment | Stop> {
  const { id, state } = runner.journal;
  const settings = await settingsForRun(parts, runner);
  if ("outcome" in settings) return settings;
  const model = await parts.models.forRun(runner, settings);
  const { mode } = state.view;
  const servers = mode === "chat" ? {} : { ...settings.mcpServers, ...parts.sessionServers.get(id) };
  const mcp = await parts.servers.connect(servers, runner.signal);
  await runner.commit(mcp.warnings.map((text) => ({ type: "notice", level: "warning", text })));

  const workspace = workspaceOf(parts, id);
  const writer = workspace && mcp.tools.find(({ effect }) => effect === "change");
  return {
    model,
    tools: [...parts.tools, ...mcp.tools],
    checks: parts.checks,
    workspace,
    idle: () => mode !== "chat" && workspace?.warm(mode === "agent" || state.course.apply),
    instructions: settings.instructions,
    whyNoBranches: writer && `The MCP tool ${writer.name} would change the project itself, not a step's copy.`,
    allow: settings.allow ?? [],
    yes: settings.yes ?? false,
    tries: settings.tries ?? USUAL_TRIES,
    budget: { moves: settings.maxMoves, tokens: settings.maxTokens, minutes: settings.maxMinutes },
    close: async () => workspace?.close(),
  };
}
