import pLimit from "p-limit";
import { type FileChange, invert } from "../../session/changes.ts";
import type { ExtraCheckPurpose } from "../../session/events.ts";
import { scopeOf } from "../../session/state.ts";
import { clip } from "../../text/text.ts";
import { grantedInSandbox } from "../consent/grants.ts";
import type { CheckRun, ThrowAwayOptions, Workspace } from "../ports.ts";
import { type ExtraRuns, laneIn, type RunContext } from "../run/context.ts";

// Runs of a check on a throw-away copy. They change nothing, so they need no stored intent, and after a crash they are
// simply made again.

const AT_ONCE = 4;
const LONGEST_OUTPUT = 4000;
/** Without a step's work a check may hang. So it gets this long, and ten times what it took when it passed. */
const PATIENCE_MS = { altered: 30_000, unaltered: 300_000 };

/** The run is being interrupted, so an extra check has no result. */
export class ChecksCutShort extends Error {}

/** How a copy differs from the project. */
export type Alteration = Pick<ThrowAwayOptions, "changes" | "without" | "shareSandbox">;

export const UNALTERED: Alteration = { changes: [] };

export function newExtraRuns(): ExtraRuns {
  return { results: new Map(), generation: -1, building: new Set(), limit: pLimit(AT_ONCE) };
}

/** The alteration that takes these changes out, or `undefined` where later edits are in the way. */
export async function takingOut(workspace: Workspace, changes: FileChange[]): Promise<Alteration | undefined> {
  const rebased = await workspace.rebase(invert(changes));
  return rebased.conflicts.length === 0 ? { changes: rebased.changes } : undefined;
}

/** Runs a check on a copy, once for as long as the project stays as it is, unless it is wanted `again`. */
export async function resultOnCopy(run: RunContext, check: string, copy: Alteration, again = false): Promise<CheckRun> {
  const key = keyOf(check, copy);
  const result = (again ? undefined : knownResults(run).get(key)) ?? (await launch(run, check, copy));
  knownResults(run).set(key, result);
  return result;
}

/** The same, and the result is stored for the user to see. */
export async function passesOnCopy(
  run: RunContext,
  purpose: ExtraCheckPurpose,
  check: string,
  copy: Alteration,
  again = false,
): Promise<boolean> {
  const { passed, output } = await resultOnCopy(run, check, copy, again);
  const shown = { check, passed, output: passed ? "" : clip(output, LONGEST_OUTPUT) };
  await run.commit([{ type: "extra_check", purpose, ...shown, ...scopeOf(laneIn(run)), inner: { lane: run.lane } }]);
  return passed;
}

/**
 * Runs a check on copies while `own` runs it in the project, so that a step does not wait for one after the other.
 * The copies lie over the project, so their results are kept only if the check passed, and wrote nothing but caches.
 */
export async function besideOwnCheck<T>(
  run: RunContext,
  check: string,
  copies: Alteration[],
  own: () => Promise<T>,
): Promise<T> {
  const { checks } = run.log.state;
  const { generation } = checks;
  const stop = new AbortController();
  const beside = { ...run, signal: AbortSignal.any([run.signal, stop.signal]) };
  // The check's own time is not known yet, so the limit is set once it is. A copy that fails here is made again later.
  const started = Promise.all(
    copies.map((copy) => launch(beside, check, copy, Number.POSITIVE_INFINITY).catch(() => undefined)),
  );
  let timer: ReturnType<typeof setTimeout> | undefined;
  try {
    const outcome = await own();
    if (checks.generation !== generation || !checks.current.get(check)?.passed) return outcome;
    timer = setTimeout(() => stop.abort(), timeLimit(run, check, PATIENCE_MS.altered));
    const results = await started;
    if (run.extraRuns.building.has(check) || checks.generation !== generation) return outcome;
    for (const [index, copy] of copies.entries()) {
      const result = results[index];
      if (result) knownResults(run).set(keyOf(check, copy), result);
    }
    return outcome;
  } finally {
    clearTimeout(timer);
    stop.abort();
    await started;
  }
}

function keyOf(check: string, { changes, without = [], shareSandbox = false }: Alteration): string {
  return JSON.stringify([check, changes, without.length, shareSandbox]);
}

function knownResults({ extraRuns, log }: RunContext): ExtraRuns["results"] {
  if (extraRuns.generation !== log.state.checks.generation) extraRuns.results.clear();
  extraRuns.generation = log.state.checks.generation;
  return extraRuns.results;
}

function timeLimit({ log }: RunContext, check: string, patience: number): number {
  return patience + 10 * (log.state.checks.runs.get(check)?.milliseconds ?? Number.POSITIVE_INFINITY);
}

async function launch(run: RunContext, check: string, copy: Alteration, limit?: number): Promise<CheckRun> {
  const { signal, workspace, extraRuns } = run;
  const timeoutMs = limit ?? timeLimit(run, check, PATIENCE_MS[copy.changes.length > 0 ? "altered" : "unaltered"]);
  const options = { ...copy, ...grantedInSandbox(run), timeoutMs, signal };
  const tools = await workspace?.proofTools();
  const result = await extraRuns.limit(async () => (signal.aborted ? undefined : tools?.checkOnCopy(check, options)));
  if (!result || signal.aborted) throw new ChecksCutShort();
  if (result.built) extraRuns.building.add(check);
  return result;
}
