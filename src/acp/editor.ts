import { statSync } from "node:fs";
import { isAbsolute, resolve } from "node:path";
import {
  type AgentContext,
  type ClientCapabilities,
  type McpServer as EditorsServer,
  RequestError,
  type SessionInfo,
} from "@agentclientprotocol/sdk";
import { createAgent } from "../agent/agent.ts";
import type { Agent, AgentOptions, McpServer } from "../agent/api.ts";
import { visibleLine } from "../text/display.ts";
import { WaymarkError } from "../text/errors.ts";
import { editorBuffers } from "./buffers.ts";
import { Thread } from "./thread.ts";

interface Opening {
  cwd: string;
  mcpServers: EditorsServer[];
  /** With none, the session is new. */
  sessionId?: string;
}

/** What one editor has open: an agent for each folder, and a thread for each session. */
export class Editor {
  capabilities: ClientCapabilities = {};
  private readonly agents = new Map<string, Agent>();
  private readonly threads = new Map<string, Thread>();

  constructor(
    private readonly options: AgentOptions,
    private readonly client: () => AgentContext,
  ) {}

  async open({ cwd, mcpServers, sessionId }: Opening): Promise<{ id: string; thread: Thread }> {
    const agent = this.agentFor(cwd);
    const options = { mcpServers: Object.fromEntries(mcpServers.map((server) => [server.name, mcpServer(server)])) };
    const models = await agent.models();
    const session = await (sessionId === undefined
      ? agent.createSession(options)
      : agent.openSession(sessionId, options));
    const thread = new Thread(session, this.client(), models, () => agent.commands(), cwd);
    await this.closeThread(session.id);
    await thread.open();
    this.threads.set(session.id, thread);
    return { id: session.id, thread };
  }

  thread(id: string): Thread {
    const thread = this.threads.get(id);
    if (!thread) throw RequestError.sessionNotFound(id);
    return thread;
  }

  async closeThread(id: string): Promise<void> {
    const thread = this.threads.get(id);
    this.threads.delete(id);
    await thread?.cancel();
    thread?.close();
  }

  /** Latest first. With no folder: those of the command's own folder and of every folder that is open. */
  async sessions(cwd: string | null | undefined): Promise<SessionInfo[]> {
    const folders = cwd ? [cwd] : [...new Set([resolve(this.options.project ?? "."), ...this.agents.keys()])];
    const lists = await Promise.all(
      folders.map(async (folder) =>
        (await this.agentFor(folder).sessions()).map((summary) => ({ folder, ...summary })),
      ),
    );
    // An editor opens a session for every empty thread. Those have no title, and are not listed.
    return lists
      .flat()
      .filter(({ title }) => title)
      .sort((a, b) => b.updated - a.updated)
      .map(({ id, folder, title, updated }) => ({
        sessionId: id,
        cwd: folder,
        title: visibleLine(title),
        updatedAt: new Date(updated).toISOString(),
      }));
  }

  async close(): Promise<void> {
    for (const thread of this.threads.values()) thread.close();
    await Promise.all([...this.agents.values()].map((agent) => agent.close()));
  }

  private agentFor(cwd: string): Agent {
    if (!isAbsolute(cwd) || !statSync(cwd, { throwIfNoEntry: false })?.isDirectory()) {
      throw new WaymarkError("invalid", `"cwd" must be the absolute path of a folder, and ${cwd} is not.`);
    }
    const project = resolve(cwd);
    const known = this.agents.get(project);
    if (known) return known;
    const buffers = editorBuffers(this.client(), this.capabilities.fs, project);
    const agent = createAgent({ ...this.options, project, buffers, attended: true, settings: true });
    this.agents.set(project, agent);
    return agent;
  }
}

function mcpServer(server: EditorsServer): McpServer {
  const table = (pairs: { name: string; value: string }[]): Record<string, string> =>
    Object.fromEntries(pairs.map(({ name, value }) => [name, value]));
  return "url" in server
    ? { url: server.url, type: server.type, headers: table(server.headers) }
    : { command: server.command, args: server.args, env: table(server.env) };
}
