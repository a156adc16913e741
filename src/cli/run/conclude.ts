import type { Run, RunResult, Session } from "../../agent/api.ts";
import type { PlanFile } from "../../agent/plan-file.ts";
import { quotedText } from "../../text/display.ts";
import { messageOf } from "../../text/errors.ts";
import type { Flags } from "../flags.ts";
import { requestLines } from "../output/event-lines.ts";
import { nextLines } from "../output/next-commands.ts";
import { type Line, paragraphs, print, printJson, styled, tell, warning } from "../output/print.ts";
import { printPlanInBrief } from "../output/print-plan.ts";
import { outcomeLines, reportLines, standingLines, usageLine } from "../output/report.ts";
import { placeOf, shellCommand } from "../output/shell-command.ts";
import { type ShownRun, showRun } from "./show-run.ts";

export interface Job {
  session: Session;
  flags: Flags;
  out: PlanFile | undefined;
}

/** Makes sure, before any work is done, that `--out` can be written. */
export async function reserveOut({ out }: Flags): Promise<PlanFile | undefined> {
  return out === undefined ? undefined : (await import("../../agent/plan-file.ts")).reservePlanFile(out);
}

/** Shows a run from its start to its report, and gives the exit code. */
export async function perform(job: Job, start: () => Run): Promise<number> {
  return conclude(job, await showRun(job.session, start, job.flags));
}

/**
 * Ends a command that found no work to do, as a run with that outcome would have ended. A completed plan's marks are
 * brought up to date first, since its work may have been removed.
 */
export async function concludeIdle(
  job: Job,
  outcome: "completed" | "planned",
  reason: string,
  signal: AbortSignal,
): Promise<number> {
  const checked = await refreshMarks(job, signal);
  if (checked && (checked.result.outcome === "failed" || checked.result.outcome === "interrupted"))
    return conclude(job, { ...checked, view: { ...checked.view, mode: "agent" } });
  if (checked?.result.reason) tell(warning(`the checks were not run again. ${checked.result.reason}`));
  const { plan, records, requests } = await job.session.view();
  const usage = { input: 0, output: 0, cached: 0 };
  const result = { outcome, session: job.session.id, plan, reason, records, requests, usage };
  const saving = await save(job, result);
  if (job.flags.json) printResult(result);
  else print(reason);
  if (checked && !job.flags.json) tell(...standingLines(result));
  tell(...closingLines(job, result, saving));
  return saving.failed ? 1 : 0;
}

async function refreshMarks({ session, flags }: Job, signal: AbortSignal): Promise<ShownRun | undefined> {
  const { plan, running } = await session.view();
  if (plan?.status !== "completed" || running) return undefined;
  return showRun(session, () => session.verify({ outdated: true, signal }), flags, { marks: false });
}

export async function conclude(job: Job, shown: ShownRun): Promise<number> {
  const { result } = shown;
  const saving = await save(job, result);
  if (job.flags.json) printResult(result);
  if (result.cause === "settings") {
    tell(styled("red", result.reason ?? "The settings are wrong. See waymark doctor."));
    return 2;
  }
  if (!job.flags.json) await printEnding(job.session, shown);
  tell(...closingLines(job, result, saving));
  return exitCode(result) || (saving.failed ? 1 : 0);
}

export function exitCode({ outcome, cause }: RunResult): number {
  switch (outcome) {
    case "completed":
    case "planned":
      return 0;
    case "failed":
      return 1;
    case "waiting":
    case "paused":
      return cause === "until" ? 0 : 3;
    case "interrupted":
      return 130;
  }
}

export function printResult({ outcome, session, plan, ...rest }: RunResult, more: object = {}): void {
  printJson({ type: "result", outcome, session, plan: plan ?? null, ...rest, ...more });
}

async function printEnding(session: Session, { result, view, streamed }: ShownRun): Promise<void> {
  const requests = result.requests.map(requestLines);
  if (view.mode === "agent") {
    tell("");
    print(...paragraphs(reportLines(result, view.revisions), ...requests));
  } else if (result.outcome === "planned" && result.plan) {
    tell("");
    await printPlanInBrief(session, result.plan);
    tell("", usageLine(result.usage));
  } else {
    // A reply that is all of stdout needs no setting off.
    const reply = streamed ? undefined : result.output?.trimEnd();
    print(...paragraphs(reply ? [requests.length > 0 ? quotedText(reply) : reply] : [], ...requests));
    if (result.outcome === "waiting") tell("");
    else if (result.outcome !== "completed") tell("", ...outcomeLines(result));
  }
}

interface Saving {
  lines: Line[];
  saved?: string;
  failed?: boolean;
}

async function save({ session, flags, out }: Job, { plan }: RunResult): Promise<Saving> {
  if (!out) return { lines: [] };
  if (!plan) return { lines: [`There is no plan to save, so ${out.path} was not written.`] };
  const rescue = `To print the plan as it stands: ${shellCommand(["show"], { ...placeOf(flags), session: session.id })}`;
  try {
    if (await out.write(await session.exportPlan()))
      return { lines: [`Saved the plan to ${out.path}.`], saved: out.path };
    return { lines: [warning(`${out.path} was edited during the run, so it is left as it is.`), rescue] };
  } catch (error) {
    return { lines: [styled("red", messageOf(error)), rescue], failed: true };
  }
}

/** A file that was not saved is left out of the next command, which would overwrite the user's edits. */
function closingLines({ flags }: Job, result: RunResult, { lines, saved }: Saving): Line[] {
  const out = result.plan ? saved : flags.out;
  return flags.json ? (saved ? [] : lines) : [...lines, ...nextLines(result, { ...flags, out }, saved)];
}
