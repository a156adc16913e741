import type { CheckResult } from "../../session/events.ts";
import type { Effects, NewEvent } from "../../session/log.ts";
import { notice } from "../../session/notice.ts";
import { isApprovedCheck, limitsOf, MAIN, type SessionState, scopeOf } from "../../session/state.ts";
import { say, type Words } from "../../text/messages/index.ts";
import { clip } from "../../text/text.ts";
import { effectsSince } from "../calls/effects.ts";
import { markOf, withGrace } from "../calls/execute.ts";
import { grantedInSandbox, standingPrefixes } from "../consent/grants.ts";
import type { CheckRun } from "../ports.ts";
import { laneIn, type RunContext } from "../run/context.ts";
import { ChecksCutShort, resultOnCopy, UNALTERED } from "./on-copy.ts";
import { PROOF_IS_OFF } from "./subject.ts";

// Running a finished step's check again: where that may happen without a new question, and the run itself.

const LONGEST_OUTPUT = 8000;

/** All but `copy` run on the project itself. `unconfined` is for a system with no sandbox, and is not recorded as leaving it. */
export type RecheckLocation = "copy" | "function" | "sandbox" | "outside" | "unconfined";

export interface Recheck {
  check: string;
  /** The first finished step that has it, if any does. */
  step?: string;
  location: RecheckLocation;
}

/** Where the check may run again, or why it may not. `asked` is set where a person has asked for it, with `verify`. */
export async function recheckLocation(
  run: RunContext,
  check: string,
  asked: boolean,
): Promise<RecheckLocation | { why: Words }> {
  const { state } = run.log;
  if (!run.proof.on && !asked) return { why: PROOF_IS_OFF };
  if (run.checks.has(check)) return asked ? "function" : { why: say("function_needs_verify") };
  if (!run.workspace) return { why: say("no_such_check", { check }) };
  const { commands } = run.workspace;
  const barred = await commands.barredBy(
    check,
    limitsOf(state).flatMap(({ never_run = [] }) => never_run),
  );
  if (barred) return { why: say("check_barred", { prefix: barred }) };

  const location = await locationOfCommand(run, check, asked);
  if (typeof location !== "string" || location === "copy" || asked || state.view.mode === "agent") return location;
  return { why: say("check_needs_agent_mode") };
}

async function locationOfCommand(run: RunContext, check: string, asked: boolean): ReturnType<typeof recheckLocation> {
  const { state } = run.log;
  const noSandbox = await run.workspace?.commands.whyNoSandbox();
  if (noSandbox && isApprovedCheck(state, check)) return "unconfined";
  const ranOutside = state.checks.runs.get(check)?.outside ?? false;
  const mustLeave = noSandbox !== undefined || ranOutside;
  if ((await isGranted(run, check, mustLeave)) || (ranOutside && asked)) return "outside";
  if (ranOutside) return { why: say("outside_needs_verify") };
  if (noSandbox) return { why: say("check_no_sandbox") };
  return (await run.workspace?.whyNoCopies()) ? "sandbox" : "copy";
}

/** As for a step's own check, `*` counts only where the check cannot do with the sandbox. */
async function isGranted(run: RunContext, check: string, mustLeave: boolean): Promise<boolean> {
  const granted = (await standingPrefixes(run)).filter((prefix) => mustLeave || prefix !== "*");
  return granted.length > 0 && (await run.workspace?.commands.uncovered(check, granted))?.length === 0;
}

/** The first run. One that passes, or a `second` one, gives the check's result for the project as it is. */
export async function runAgain(run: RunContext, recheck: Recheck, second: boolean): Promise<CheckResult> {
  const { check, location } = recheck;
  if (location !== "copy") return runInPlace(run, recheck, second);
  // The check may need what the run has started or installed, so its second run is in the run's own sandbox.
  const result = await resultOnCopy(run, check, { ...UNALTERED, shareSandbox: second }, second);
  if (!result.blocked || !second) return store(run, check, result, second);
  if (await isGranted(run, check, true)) return runInPlace(run, { ...recheck, location: "outside" }, true);
  return store(
    run,
    check,
    {
      ...result,
      output: `${result.output}\nThe sandbox seems to have blocked ${result.blocked}. --allow lets a check out.`,
    },
    true,
  );
}

async function runInPlace(run: RunContext, { check, step, location }: Recheck, second: boolean): Promise<CheckResult> {
  const { signal, workspace, log } = run;
  const lane = laneIn(run);
  // What the check writes belongs to the step being finished, if there is one, and else to the check's own step.
  const scope = lane.attempt && !log.state.view.verifying ? scopeOf(lane) : { step };
  const mark = await markOf(run, "tree");
  if (signal.aborted) throw new ChecksCutShort();
  await run.commit([{ type: "extra_check_started", check, mark, outside: location === "outside", ...scope }]);
  const { summary = "", output } = log.state.view.records.find((record) => record.step === step) ?? {};
  const options = { outside: location !== "sandbox", ...grantedInSandbox(run), signal };
  const running =
    run.checks.get(check)?.({
      session: log.id,
      key: log.store.key || undefined,
      step: step ?? "",
      summary,
      output,
      signal,
    }) ?? workspace?.commands.check(check, options);
  const result = running && (await withGrace(running, signal));
  const effects = await effectsSince(run, mark);
  if (result && !signal.aborted) return store(run, check, result, second, effects);
  await run.commit(endOfUnfinished(log.state, effects));
  throw new ChecksCutShort();
}

async function store(
  run: RunContext,
  check: string,
  { passed, output }: CheckRun,
  second: boolean,
  effects?: Effects,
): Promise<CheckResult> {
  const result = { check, passed, output: clip(output, LONGEST_OUTPUT) };
  const scope = run.log.state.checks.unfinished?.scope ?? (run.log.state.view.verifying ? {} : scopeOf(laneIn(run)));
  const inner = { lane: run.lane, effects, settled: passed || second };
  await run.commit([
    { type: "extra_check", purpose: "recheck", ...result, ...scope, inner },
    ...noticeOf(check, effects),
  ]);
  return result;
}

/** Ends an extra check that was cut short in the project itself, with what it had changed by then. */
export function endOfUnfinished({ checks: { unfinished } }: SessionState, effects: Effects | undefined): NewEvent[] {
  if (!unfinished) return [];
  const { check, scope } = unfinished;
  const inner = { lane: MAIN, effects };
  return [
    { type: "extra_check", purpose: "recheck", check, passed: false, output: "Interrupted.", ...scope, inner },
    ...noticeOf(check, effects),
  ];
}

function noticeOf(check: string, effects: Effects | undefined): NewEvent[] {
  if (!effects) return [];
  const files = effects.changes.slice(0, 10).map(({ path }) => path);
  return [notice("warning", say("check_changed_files", { check, files: files.join(", ") }))];
}
