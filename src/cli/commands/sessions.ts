import type { SessionSummary } from "../../session/summary.ts";
import { refuse, WaymarkError } from "../../text/errors.ts";
import { count, headline } from "../../text/text.ts";
import { type Context, movedLines, withAgent } from "../context.ts";
import type { Flags } from "../flags.ts";
import { unfinishedLines } from "../output/next-commands.ts";
import { print, printJson, table, tell } from "../output/print.ts";
import type { Handler } from "./handler.ts";

const USUAL_DAYS = 90;
const HEADINGS = ["ID", "UPDATED", "MODE", "STATE", "PLAN", "TITLE"];

export const sessions: Handler = async ([verb, ...ids], flags) => {
  if (verb === "prune" && ids.length === 0) return withAgent(flags, prune);
  if (flags.olderThan !== undefined || flags.dryRun)
    throw new WaymarkError("invalid", "--older-than and --dry-run go with waymark sessions prune.");
  if (verb === "delete" && ids.length > 0) return withAgent(flags, (context) => remove(ids, context));
  if (verb === undefined || (verb === "list" && ids.length === 0)) return withAgent(flags, list);
  throw new WaymarkError("invalid", "Use waymark sessions, waymark sessions delete ID, or waymark sessions prune.");
};

async function list({ agent, flags }: Context): Promise<number> {
  const summaries = await agent.sessions();
  show(summaries, flags);
  if (flags.json) return 0;
  if (summaries.length === 0)
    tell("This project has no sessions yet. Start one with waymark plan TASK.", ...(await movedLines(agent)));
  else tell(...unfinishedLines(summaries, flags));
  return 0;
}

/** Nothing is deleted unless every id is right, and none of them is running. */
async function remove(names: string[], { agent, flags }: Context): Promise<number> {
  const ids = await Promise.all(names.map(async (name) => (await agent.openSession(name)).id));
  const chosen = (await agent.sessions()).filter(({ id }) => ids.includes(id));
  const running = chosen.find((summary) => summary.running);
  if (running) refuse(`Session ${running.id} is running in another process. Stop it there first.`);
  for (const { id } of chosen) await agent.deleteSession(id);
  show(chosen, flags);
  if (!flags.json) tell(`Deleted ${count(chosen.length, "session")}. The project's files are as they were.`);
  return 0;
}

async function prune({ agent, flags }: Context): Promise<number> {
  const { olderThan: olderThanDays = USUAL_DAYS, dryRun } = flags;
  const pruned = await agent.pruneSessions({ olderThanDays, dryRun });
  show(pruned, flags);
  if (flags.json) return 0;
  const unused = `unused for ${count(olderThanDays, "day")}`;
  if (pruned.length === 0) tell(`No session of this project has been ${unused}. --older-than DAYS sets another age.`);
  else tell(`${dryRun ? "Would delete" : "Deleted"} ${count(pruned.length, "session")}, ${unused} or more.`);
  return 0;
}

function show(summaries: SessionSummary[], { json }: Flags): void {
  if (json) for (const summary of summaries) printJson(summary);
  else if (summaries.length > 0) print(table([HEADINGS, ...summaries.map(row)]).join("\n"));
}

function row({ id, updated, mode, running, outcome, plan, title }: SessionSummary): string[] {
  const progress = plan ? `${plan.finished}/${plan.steps} ${plan.status.replace("_", " ")}` : "-";
  return [id, localTime(updated), mode, running ? "running" : (outcome ?? "-"), progress, headline(title, 60)];
}

function localTime(at: number): string {
  const offset = new Date(at).getTimezoneOffset() * 60_000;
  return new Date(at - offset).toISOString().slice(0, 16).replace("T", " ");
}
