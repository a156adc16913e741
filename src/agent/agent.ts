import { MAX_RULE_LENGTH } from "../engine/moves/rules.ts";
import type { Journal } from "../engine/run/session-log.ts";
import type { RuleStore } from "../engine/store-port.ts";
import { createModel, defaultModel, listModels } from "../models/index.ts";
import { type SessionSummary, summarize } from "../session/summary.ts";
import { refuse, WaymarkError } from "../text/errors.ts";
import type { Agent, AgentOptions, McpServer, ModelChoices, Rules, Session } from "./api.ts";
import { setUp } from "./runtime/config.ts";
import type { Parts } from "./runtime/host.ts";
import { Servers } from "./runtime/mcp-connections.ts";
import { Models, nameOf } from "./runtime/model-choice.ts";
import { Keeper } from "./runtime/open-sessions.ts";
import { sessionOf } from "./session.ts";
import { settingsInForce } from "./settings/trust.ts";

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
  const setup = setUp(options);
  const models = new Models(setup, makeModel);
  const parts: Parts = { ...setup, models, servers: new Servers(setup), sessionServers: new Map() };
  const keeper = new Keeper(parts);
  let finder: Promise<(query: string, limit?: number) => Promise<string[]>> | undefined;
  let closing: Promise<void> | undefined;

  function handle(journal: Journal, given: { mcpServers?: Record<string, McpServer> } = {}): Session {
    if (given.mcpServers) parts.sessionServers.set(journal.id, given.mcpServers);
    return sessionOf(keeper, journal);
  }

  return {
    createSession: async (given) => handle(await keeper.create(), given),
    openSession: async (id, given) => handle(await keeper.open(id), given),
    async importPlan(file): ReturnType<Agent["importPlan"]> {
      const { journal, changed } = await (await import("./known-plans.ts")).importPlan(keeper, file);
      return { session: handle(journal), changed };
    },
    sessions: async () => Promise.all((await parts.store.sessions()).map((summary) => upToDate(keeper, summary))),
    async deleteSession(id): Promise<void> {
      const journal = await keeper.open(id);
      await keeper.stop(journal);
      if (journal.state.run) refuse("The session is running in another process. Stop it there first.");
      await parts.store.delete(journal.id);
      parts.sessionServers.delete(journal.id);
    },
    rules: rulesOf(parts.store.rules),
    models: () => modelChoices(parts),
    async findPaths(query, limit): Promise<string[]> {
      const { root, env } = parts;
      if (root === undefined) return [];
      finder ??= import("../workspace/files/search/find.ts").then(({ pathFinder }) => pathFinder(root, env));
      return (await finder)(query, limit);
    },
    close(): Promise<void> {
      closing ??= keeper.close().then(async () => {
        await Promise.allSettled([parts.models.close(), parts.servers.close()]);
        await parts.store.close();
      });
      return closing;
    },
  };
}

/** A session that is listed as running may have lost its process. */
async function upToDate(keeper: Keeper, summary: SessionSummary): Promise<SessionSummary> {
  return summary.running ? summarize(summary.id, (await keeper.open(summary.id)).state.view, summary.updated) : summary;
}

function rulesOf(store: RuleStore): Rules {
  return {
    list: ({ about } = {}) => (about === undefined ? store.all() : store.about([about])),
    async add(text, { about } = {}): ReturnType<Rules["add"]> {
      if (!text.trim()) throw new WaymarkError("invalid", "The rule is empty.");
      if (text.length + (about?.length ?? 0) <= MAX_RULE_LENGTH) return store.add(text, about);
      throw new WaymarkError(
        "invalid",
        `A rule can have at most ${MAX_RULE_LENGTH} characters. Put longer guidance in AGENTS.md.`,
      );
    },
    remove: (id) => store.remove(id),
  };
}

async function modelChoices(parts: Parts): Promise<ModelChoices> {
  const [{ model }, found] = await Promise.all([settingsInForce(parts), listModels(parts.env, parts.state)]);
  const current = model ? nameOf(model) : (await defaultModel(parts.env)).model;
  return { current, available: [...new Set([current, ...found.available])], ready: found.ready || current !== "local" };
}
