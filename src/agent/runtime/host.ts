import { tighterBudget } from "../../engine/run/budget.ts";
import type { RunResources } from "../../engine/run/context.ts";
import type { PreparedRun, RunHost } from "../../engine/run/host.ts";
import { withoutHeaderSecrets } from "../../models/http/headers.ts";
import type { NewEvent } from "../../session/log.ts";
import type { SessionState } from "../../session/state.ts";
import { versionsOf } from "../../session/work.ts";
import { refuse } from "../../text/errors.ts";
import { projectTools } from "../../tools/index.ts";
import type { PastContents } from "../../workspace/files/buffers.ts";
import { watchFolder } from "../../workspace/folder.ts";
import { openProject, type ProjectWorkspace } from "../../workspace/project.ts";
import type { McpServer } from "../api.ts";
import { openInstructions, userSkillFolders } from "../instructions/index.ts";
import { type OptionsInForce, settingsForRun } from "../settings/trust.ts";
import type { AgentConfig } from "./config.ts";
import { effortForRun } from "./effort-choice.ts";
import type { McpConnections } from "./mcp-connections.ts";
import type { Models } from "./model-choice.ts";
import { budgetOf, workerEvents } from "./sender-options.ts";

/** What an agent's sessions share. */
export interface AgentServices extends AgentConfig {
  /** Names this agent among those that open the same session. */
  instance: string;
  models: Models;
  servers: McpConnections;
  /** MCP servers that came with a session, by its id. */
  sessionServers: Map<string, Record<string, McpServer>>;
  /** Kept from run to run, since an editor's buffer can lag for longer than one. */
  pastHashes: PastContents["hashes"];
}

const USUAL_TRIES = 3;
const NO_MODEL = { model: () => refuse("A run that only verifies has no model."), events: [] };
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
    watchProject: () => (services.root === undefined ? () => undefined : watchFolder(services.root)),
    prepareRun: (session) => prepareRun(services, session),
  };
}

/** The project, opened for a run or for one command. The caller closes it. */
export function workspaceOf(
  config: AgentConfig,
  session: string,
  guard?: () => Promise<void>,
  past?: PastContents,
): ProjectWorkspace | undefined {
  const { root, state, env, options } = config;
  const skillFolders = (): string[] => userSkillFolders(config);
  const { buffers: editor } = options;
  const buffers = editor && {
    read: (path: string) => editor.read(session, path),
    save: async (path: string) => editor.save?.(session, path),
    write: async (path: string, text: string) => editor.write?.(session, path, text),
  };
  return root === undefined
    ? undefined
    : openProject({ root, state, env, buffers, guard, past, skillFolders, toolsFor: projectTools });
}

async function prepareRun(services: AgentServices, session: string): Promise<PreparedRun> {
  const { warnings, untrusted, resolve } = await settingsForRun(services);
  return {
    warnings,
    trust: untrusted && {
      key: `trust ${untrusted.hash}`,
      request: { kind: "trust", file: untrusted.file, settings: untrusted.settings },
    },
    open: async ({ trusted, ...run }) => openRun(services, await resolve(trusted), { id: session, ...run }),
  };
}

async function openRun(
  services: AgentServices,
  settings: OptionsInForce,
  { id, state, signal, guard }: { id: string; state: SessionState; signal: AbortSignal; guard(): Promise<void> },
): ReturnType<PreparedRun["open"]> {
  const { mode, verifying } = state.view;
  const { events, ...models } = verifying ? NO_MODEL : await services.models.forRun(state, settings);
  const efforts = verifying ? { effort: undefined, events: [] } : effortForRun(state, settings);
  const servers = mode === "chat" || verifying ? {} : { ...settings.mcpServers, ...services.sessionServers.get(id) };
  const mcp = await services.servers.connect(servers, signal);
  const warnings = mcp.warnings.map((text): NewEvent => ({ type: "notice", level: "warning", text }));

  const instructions = await openInstructions(services);
  const env = withoutHeaderSecrets(services.env, settings.headers);
  const workspace = workspaceOf({ ...services, env }, id, guard, {
    hashes: services.pastHashes,
    versions: (path) => versionsOf(state, path),
  });
  const writer = workspace && mcp.tools.find(({ effect }) => effect === "change");
  const hooks = [...(settings.hookList ?? []), ...services.hooks];
  const resources: RunResources = {
    ...models,
    effort: efforts.effort,
    tools: [...services.tools, ...instructions.tools, ...mcp.tools],
    checks: services.checks,
    workspace,
    hooks: workspace && { list: hooks, instance: services.instance },
    idle: () => mode !== "chat" && workspace?.warm(mode === "agent" || state.parameters.apply),
    instructions: [settings.instructions, ...mcp.instructions].filter(Boolean).join("\n\n") || undefined,
    instructionFiles: instructions.files,
    whyNoCopies: writer && `The MCP tool ${writer.name} would change the project itself, not a step's copy.`,
    allow: settings.allow ?? [],
    yes: settings.yes ?? false,
    tries: settings.tries ?? USUAL_TRIES,
    guided: settings.guided,
    proof: { on: settings.proof ?? true, tests: settings.tests ?? [] },
    budget: tighterBudget(budgetOf(settings), state.runSoFar?.sender?.budget),
    close: async () => workspace?.close({ pack: state.halt !== "interrupted" }),
  };
  const onWorker = workerEvents(state, { ...settings, yes: resources.yes, tries: resources.tries });
  return { resources, events: [...events, ...efforts.events, ...warnings, ...onWorker] };
}
