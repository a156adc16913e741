import type { Entry } from "../session/log.ts";
import { type Attempt, limitsOf, placeOf } from "../session/state.ts";
import { clip } from "../session/text.ts";
import { consent, grantedPrefixes, isAnswer, stopOf } from "./ask.ts";
import { unlessAborted, warnIfNoSandbox } from "./execute.ts";
import { effectsSince } from "./limits.ts";
import type { CheckRun, Commands } from "./ports.ts";
import { laneIn, type Run, type Stop } from "./run.ts";

const LONGEST_OUTPUT = 12_000;

/** How a check is to run. `outside` is what counts as leaving the sandbox; `excused` lets the sandbox take the blame. */
interface Footing {
  sandboxed: boolean;
  outside: boolean;
  excused: boolean;
}

function consentKey(attempt: Attempt, check: string): string {
  return `check ${attempt.id} ${check}`;
}

/** Why a check cannot be run at all, which leaves its step unverified. */
export async function whyNotChecked(run: Run, attempt: Attempt, check: string): Promise<string | undefined> {
  if (run.checks.has(check)) return undefined;
  if (!run.workspace) return `there is no check named ${check}`;
  const { state } = run.journal;
  const barred = limitsOf(state).flatMap(({ never_run = [] }) => never_run);
  const prefix = barred.length > 0 && (await run.workspace.commands.barredBy(check, barred));
  if (prefix) return `the limits bar its check (never run ${prefix})`;
  const declined = state.asked.get(consentKey(attempt, check))?.answer?.approved === false;
  return declined && !attempt.blocked.has(check) ? "its check was not allowed to run without a sandbox" : undefined;
}

/** Runs one check and stores its result; the fold counts a failure as a try, and hands it to the model. */
export async function runCheck(run: Run, attempt: Attempt, check: string): Promise<Stop | undefined> {
  const { signal, workspace } = run;
  const named = run.checks.get(check);
  if (named) {
    const { summary = "", output } = attempt.claim ?? {};
    const claim = { session: run.journal.id, step: attempt.step ?? "", summary, output, signal };
    return perform(run, check, { sandboxed: false, outside: false, excused: false }, () => named(claim));
  }
  if (!workspace) return undefined;
  const footing = await footingFor(run, attempt, check, workspace.commands);
  if (!footing || "outcome" in footing) return footing;
  const options = { outside: !footing.sandboxed, secrets: [...run.journal.state.approved.secrets], signal };
  return perform(run, check, footing, () => workspace.commands.check(check, options));
}

async function footingFor(
  run: Run,
  attempt: Attempt,
  check: string,
  commands: Commands,
): Promise<Footing | Stop | undefined> {
  const noSandbox = await warnIfNoSandbox(run);
  if (noSandbox && run.journal.state.approved.checks.has(check))
    return { sandboxed: false, outside: false, excused: false };
  const blocked = attempt.blocked.get(check);
  const mustLeave = noSandbox || blocked !== undefined;
  // `*` allows leaving the sandbox, but is no reason to.
  const granted = (await grantedPrefixes(run)).filter((prefix) => mustLeave || prefix !== "*");
  const prefixes = mustLeave || granted.length > 0 ? await commands.uncovered(check, granted) : [check];
  const outside = { sandboxed: false, outside: true, excused: false };
  if (prefixes.length === 0) return outside;
  if (!mustLeave) return { sandboxed: true, outside: false, excused: true };

  const why = blocked
    ? `The sandbox made this check fail: ${blocked}`
    : "This check was set by the model, and there is no sandbox.";
  const reply = await consent(run, consentKey(attempt, check), { kind: "outside", command: check, prefixes, why });
  if (!isAnswer(reply)) return stopOf(reply);
  if (reply.approved) return outside;
  return noSandbox ? undefined : { sandboxed: true, outside: false, excused: false };
}

async function perform(
  run: Run,
  check: string,
  { outside, excused }: Footing,
  start: () => Promise<CheckRun>,
): Promise<undefined> {
  const place = placeOf(laneIn(run));
  const mark = await run.workspace?.mark("tree");
  await run.commit([{ type: "check_started", check, ...place, inner: { lane: run.lane, mark, outside } }]);
  const result = await unlessAborted(start(), run.signal);
  const effects = await effectsSince(run, mark);
  const cut = !result || (run.signal.aborted && !result.passed);
  const output = cut ? "Interrupted." : clip(result.output, Math.min(LONGEST_OUTPUT, run.model("agent").window / 2));
  const inner = { lane: run.lane, effects, cut, blocked: excused && !cut ? result.blocked : undefined };
  await run.commit([{ type: "check_ended", check, passed: result?.passed ?? false, output, ...place, inner }]);
  return undefined;
}

/** A check that began before a crash. It runs again, but not unannounced. */
export async function reportInterruptedCheck(
  run: Run,
  { check, mark }: NonNullable<Attempt["checking"]>,
): Promise<undefined> {
  const effects = await effectsSince(run, mark);
  const entries: Entry[] = [
    {
      type: "check_ended",
      check,
      passed: false,
      output: "Interrupted.",
      ...placeOf(laneIn(run)),
      inner: { lane: run.lane, effects, cut: true },
    },
    { type: "notice", level: "warning", text: `The check \`${check}\` was interrupted, and runs again.` },
  ];
  await run.commit(entries);
  return undefined;
}
