import type { RunControl, Stop } from "../../engine/run/context.ts";
import type { Equipment, RunHost } from "../../engine/run/run-session.ts";
import { openProject, type ProjectWorkspace } from "../../workspace/project.ts";
import type { McpServer } from "../api.ts";
import { settingsForRun } from "../settings/trust.ts";
import type { AgentConfig } from "./config.ts";
import type { McpConnections } from "./mcp-connections.ts";
import type { Models } from "./model-choice.ts";

/** What an agent's sessions share. */
export interface AgentServices extends AgentConfig {
  models: Models;
  servers: McpConnections;
  /** MCP servers that came with a session, by its id. */
  sessionServers: Map<string, Record<string, McpServer>>;
}

const USUAL_TRIES = 3;
const ALPHABET = "0123456789abcdefghjkmnpqrstvwxyz";

/** Fifty random bits, in letters that are easy to type. An id is no secret. */
export function newId(): string {
  return Array.from({ length: 10 }, () => ALPHABET[Math.floor(Math.random() * ALPHABET.length)]).join("");
}

export function hostOf(services: AgentServices): RunHost {
  return {
    attended: services.options.attended ?? false,
    newId,
    project: services.root,
    equip: (run) => equip(services, run),
  };
}

/** The project, opened for a run or for one command. The caller closes it. */
export function workspaceOf({ root, state, env, options }: AgentConfig, session: string): ProjectWorkspace | undefined {
  const { buffers: editor } = options;
  const buffers = editor && {
    read: (path: string) => editor.read(session, path),
    write: async (path: string, text: string) => editor.write?.(session, path, text),
  };
  return root === undefined ? undefined : openProject({ root, state, env, buffers });
}

async function equip(services: AgentServices, run: RunControl): Promise<Equipment | Stop> {
  const { id, state } = run.log;
  const settings = await settingsForRun(services, run);
  if ("outcome" in settings) return settings;
  const model = await services.models.forRun(run, settings);
  const { mode } = state.view;
  const servers = mode === "chat" ? {} : { ...settings.mcpServers, ...services.sessionServers.get(id) };
  const mcp = await services.servers.connect(servers, run.signal);
  await run.commit(mcp.warnings.map((text) => ({ type: "notice", level: "warning", text })));

  const workspace = workspaceOf(services, id);
  const writer = workspace && mcp.tools.find(({ effect }) => effect === "change");
  return {
    model,
    tools: [...services.tools, ...mcp.tools],
    checks: services.checks,
    workspace,
    idle: () => mode !== "chat" && workspace?.warm(mode === "agent" || state.parameters.apply),
    instructions: settings.instructions,
    whyNoCopies: writer && `The MCP tool ${writer.name} would change the project itself, not a step's copy.`,
    allow: settings.allow ?? [],
    yes: settings.yes ?? false,
    tries: settings.tries ?? USUAL_TRIES,
    budget: { moves: settings.maxMoves, tokens: settings.maxTokens, minutes: settings.maxMinutes },
    close: async () => workspace?.close(),
  };
}
