import { createAgent } from "../agent/agent.ts";
import type { Agent, AgentOptions, Session } from "../agent/api.ts";
import { listEarlierPlans } from "../session/earlier-plans.ts";
import type { SessionSummary } from "../session/summary.ts";
import { WaymarkError } from "../text/errors.ts";
import { agentOptions, type Flags } from "./flags.ts";
import { shellCommand } from "./output/shell-command.ts";

/** What a command works with. */
export interface Context {
  agent: Agent;
  flags: Flags;
  /** Aborted by Ctrl+C, and by a signal to end. */
  signal: AbortSignal;
}

/** After this long, an interrupted command stops waiting for its run. The log is safe at any moment. */
const GRACE_MS = 3000;
const MOST_OLD_FOLDERS = 3;

/** Gives `work` this project's agent, and closes it afterwards. */
export async function withAgent(
  flags: Flags,
  work: (context: Context) => Promise<number>,
  options: AgentOptions = {},
): Promise<number> {
  const signal = interruption();
  const agent = createAgent({ ...agentOptions(flags), attended: isAttended(flags), ...options });
  try {
    return await work({ agent, flags, signal });
  } finally {
    await agent.close();
  }
}

/** Whether a person is there to see a request and to answer it. */
export function isAttended(flags: Flags): boolean {
  return !flags.json && process.stderr.isTTY === true && process.stdin.isTTY === true && process.stdin.readable;
}

export function interruption(): AbortSignal {
  const controller = new AbortController();
  for (const name of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(name, () => controller.abort());
  controller.signal.addEventListener("abort", () => setTimeout(() => process.exit(130), GRACE_MS));
  return controller.signal;
}

/**
 * The session that `--session` names, else this project's latest that fits. `none` is the error's text if none does.
 */
export async function findSession(
  { agent, flags }: Context,
  none: string,
  fits: (summary: SessionSummary) => boolean | Promise<boolean> = () => true,
): Promise<Session> {
  if (flags.session) return agent.openSession(flags.session);
  for (const summary of await agent.sessions()) if (await fits(summary)) return agent.openSession(summary.id);
  throw new WaymarkError("not_found", [none, ...(await movedLines(agent))].join("\n"));
}

/** For a project with no sessions, which may have left them under an earlier path. */
export async function movedLines(agent: Agent): Promise<string[]> {
  const folders = (await agent.sessions()).length > 0 ? [] : await agent.missingFolders();
  if (folders.length === 0) return [];
  const commands = folders.slice(0, MOST_OLD_FOLDERS).map((folder) => `  ${shellCommand(["adopt", folder], {})}`);
  return [
    "If it was moved here from a folder that is now gone, this brings its sessions, rules and undo:",
    ...commands,
  ];
}

export function sessionWithPlan(context: Context): Promise<Session> {
  const none = "This project has no plan yet. Make one with waymark plan TASK, or name a plan file.";
  return findSession(context, none, ({ plan }) => plan !== undefined);
}

/** The latest session that did any work, even if a later session only asked a question or made a plan. */
export function sessionWithWork(context: Context): Promise<Session> {
  const hasWorked = async ({ id, mode }: SessionSummary): Promise<boolean> => {
    if (mode === "agent") return true;
    const view = await (await context.agent.openSession(id)).view();
    return view.records.length > 0 || listEarlierPlans(view).length > 0;
  };
  return findSession(context, "Waymark has changed nothing in this project yet.", hasWorked);
}
