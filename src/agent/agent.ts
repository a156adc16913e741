import * as z from "zod";
import { MAX_RULE_LENGTH } from "../engine/moves/rules.ts";
import type { SessionLog } from "../engine/run/session-log.ts";
import type { RuleStore } from "../engine/store-port.ts";
import { createModel, listModels } from "../models/index.ts";
import { type SessionFilter, type SessionSummary, summarize } from "../session/summary.ts";
import { refuse, WaymarkError } from "../text/errors.ts";
import { say } from "../text/messages/index.ts";
import type { Agent, AgentOptions, KeyedAgent, McpServer, ModelChoices, Rules, Session } from "./api.ts";
import { listCommands } from "./instructions/commands.ts";
import { readerOf } from "./instructions/index.ts";
import { adopt, missingFolders } from "./moved-project.ts";
import { configure } from "./runtime/config.ts";
import { effortForRun } from "./runtime/effort-choice.ts";
import { type AgentServices, newId } from "./runtime/host.ts";
import { McpConnections } from "./runtime/mcp-connections.ts";
import { Models } from "./runtime/model-choice.ts";
import { OpenSessions } from "./runtime/open-sessions.ts";
import { requireValid } from "./runtime/require-valid.ts";
import { nameOf } from "./runtime/server-settings.ts";
import { keySchema } from "./runtime/store-choice.ts";
import { Worker } from "./runtime/worker.ts";
import { sessionOf } from "./session.ts";
import { settingsInForce } from "./settings/trust.ts";

const DAY_MS = 86_400_000;

const filterSchema = z.strictObject({
  waiting: z.boolean().optional(),
  limit: z.int().positive().optional(),
  after: z.object({ id: z.string(), updated: z.int() }).optional(),
});

/**
 * An agent: a model, tools and a store, with any number of sessions. It prints nothing.
 *
 * @example
 * const agent = createAgent({ model: "ollama/qwen3.5", project: "." });
 * const session = await agent.createSession();
 * const { plan } = await session.plan("Add rate limiting to login").result;
 * if (plan) for await (const event of session.apply({ revision: plan.revision })) draw(event);
 * await agent.close();
 */
export function createAgent(options: AgentOptions = {}): Agent {
  return assembleAgent(options, createModel);
}

/** The same, with the model's port made by `makeModel`. It is not public: the eval wraps the port here. */
export function assembleAgent(options: AgentOptions, makeModel: typeof createModel): Agent {
  const config = configure(options);
  const models = new Models(config, makeModel);
  const services: AgentServices = {
    ...config,
    models,
    servers: new McpConnections(config),
    sessionServers: new Map(),
    pastHashes: new Map(),
    instance: newId(),
  };
  const sessions = new OpenSessions(services);
  const worker = new Worker(sessions);
  let closing: Promise<void> | undefined;
  return {
    ...keyedAgent(sessions),
    forKey(key): KeyedAgent {
      requireValid("key", keySchema, key);
      return keyedAgent(sessions.forKey(key));
    },
    work: (options) => worker.work(options),
    close(): Promise<void> {
      services.store.stopWaiting?.();
      closing ??= Promise.all([worker.close(), sessions.close()]).then(async () => {
        await Promise.allSettled([services.models.close(), services.servers.close()]);
        await services.store.close();
      });
      return closing;
    },
  };
}

function keyedAgent(sessions: OpenSessions): KeyedAgent {
  const { services } = sessions;
  let finder: Promise<(query: string, limit?: number) => Promise<string[]>> | undefined;

  async function handle(
    open: () => Promise<SessionLog>,
    { mcpServers }: { mcpServers?: Record<string, McpServer> } = {},
  ): Promise<Session> {
    if (sessions.onWorkers && Object.keys(mcpServers ?? {}).length > 0)
      throw new WaymarkError(
        "invalid",
        "A session's own mcpServers stay in this process, and cannot be sent to a worker. Give them to the workers' createAgent.",
      );
    const log = await open();
    if (mcpServers) services.sessionServers.set(log.id, mcpServers);
    return sessionOf(sessions, log);
  }

  return {
    createSession: (given) => handle(() => sessions.create(), given),
    openSession: (id, given) => handle(() => sessions.open(id), given),
    async importPlan(file, options): ReturnType<Agent["importPlan"]> {
      const { log, ...read } = await (await import("./known-plans.ts")).importPlan(sessions, file, options);
      return { session: sessionOf(sessions, log), ...read };
    },
    sessions: (filter) => list(sessions, filter),
    async deleteSession(id): Promise<void> {
      const log = await sessions.open(id);
      await sessions.stop(log);
      if (log.state.run) refuse(say("running_elsewhere"));
      await services.store.delete(log.id);
      services.sessionServers.delete(log.id);
    },
    missingFolders: async () => (services.kept ? missingFolders(services.kept) : []),
    adopt: async (folder) =>
      adopt(
        services.kept ?? refuse("Only an agent with a project, and no key of its own, can adopt a folder."),
        folder,
      ),
    pruneSessions: (options) => prune(sessions, options),
    rules: rulesOf(services.store.rules),
    commands: () => listCommands(readerOf(services)),
    models: () => modelChoices(services),
    async efforts(id): ReturnType<Agent["efforts"]> {
      const { state = {} } = id === undefined ? {} : await sessions.open(id);
      const { effort } = effortForRun(state, await settingsInForce(services));
      return { chat: effort?.("chat"), plan: effort?.("plan"), agent: effort?.("agent") };
    },
    async findPaths(query, limit): Promise<string[]> {
      const { root, env } = services;
      if (root === undefined) return [];
      finder ??= import("../workspace/files/search/find.ts").then(({ pathFinder }) => pathFinder(root, env));
      return (await finder)(query, limit);
    },
  };
}

async function list(sessions: OpenSessions, filter: SessionFilter = {}): Promise<SessionSummary[]> {
  requireValid("filter", filterSchema, filter);
  return Promise.all((await sessions.services.store.sessions(filter)).map((summary) => upToDate(sessions, summary)));
}

/** A session that is listed as running may have lost its process. On workers it then goes on. */
async function upToDate(sessions: OpenSessions, summary: SessionSummary): Promise<SessionSummary> {
  return summary.running && !sessions.onWorkers
    ? summarize(summary.id, (await sessions.openListed(summary)).state.view, summary.updated)
    : summary;
}

async function prune(
  sessions: OpenSessions,
  { olderThanDays, dryRun }: Parameters<Agent["pruneSessions"]>[0],
): Promise<SessionSummary[]> {
  if (!(olderThanDays >= 0)) throw new WaymarkError("invalid", "olderThanDays must be a number, 0 or more.");
  const { store } = sessions.services;
  const cutoff = Date.now() - olderThanDays * DAY_MS;
  const pruned: SessionSummary[] = [];
  for (const { id } of (await store.sessions()).filter(({ updated }) => updated <= cutoff)) {
    // Read again: it may have been taken up, or deleted, while the others went.
    const [listed] = await store.sessions({ prefix: id });
    const summary = listed && (await upToDate(sessions, listed));
    if (!summary || summary.running || summary.updated > cutoff) continue;
    if (sessions.onWorkers && (await sessions.openListed(summary)).state.due) continue;
    if (!dryRun) await store.delete(id);
    pruned.push(summary);
  }
  if (!dryRun) await store.compact();
  return pruned;
}

function rulesOf(store: RuleStore): Rules {
  return {
    list: ({ about } = {}) => (about === undefined ? store.all() : store.about([about])),
    async add(text, { about } = {}): ReturnType<Rules["add"]> {
      if (!text.trim()) throw new WaymarkError("invalid", say("rule_empty"));
      if (text.length + (about?.length ?? 0) <= MAX_RULE_LENGTH) return store.add(text, about);
      throw new WaymarkError("invalid", say("rule_too_long", { count: String(MAX_RULE_LENGTH) }));
    },
    remove: (id) => store.remove(id),
  };
}

async function modelChoices(services: AgentServices): Promise<ModelChoices> {
  const [{ model, effort }, found] = await Promise.all([
    settingsInForce(services),
    listModels(services.env, services.state, services.models.connected()),
  ]);
  const current = model ? nameOf(model) : (await services.models.byDefault()).model;
  return {
    current,
    ...(effort && { effort }),
    available: [...new Set([current, ...found.available])],
    ready: found.ready || current !== "local",
  };
}
