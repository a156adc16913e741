import type { NewEvent } from "../../session/log.ts";
import { notice } from "../../session/notice.ts";
import { LOCAL_SOCKETS, socketsRequest } from "../../session/requests.ts";
import { type Attempt, isApprovedCheck, limitsOf, scopeOf } from "../../session/state.ts";
import { say, type Words } from "../../text/messages/index.ts";
import { clip } from "../../text/text.ts";
import { effectsSince } from "../calls/effects.ts";
import { markOf, warnIfNoSandbox, withGrace } from "../calls/execute.ts";
import { isAnswer, stopOf } from "../consent/ask.ts";
import { askConsent, grantedInSandbox, grantedPrefixes } from "../consent/grants.ts";
import type { CheckRun, Commands } from "../ports.ts";
import { laneIn, type RunContext, type Stop } from "../run/context.ts";

const LONGEST_OUTPUT = 12_000;

/**
 * Where a check runs. `outside` is recorded as leaving the sandbox, and `unconfined` is not: a function, or a check that
 * a person approved on a system with no sandbox. A failure in `sandbox` that the sandbox caused leads to a
 * request to leave it. `sandbox only` is for after the user has refused that.
 */
type CheckLocation = "sandbox" | "sandbox only" | "outside" | "unconfined";

function consentKey(attempt: Attempt, check: string): string {
  return `check ${attempt.id} ${check}`;
}

/** Why a check cannot be run at all, which leaves its step unverified. */
export async function whyNotChecked(run: RunContext, attempt: Attempt, check: string): Promise<Words | undefined> {
  if (run.checks.has(check)) return undefined;
  if (!run.workspace) return say("no_such_check", { check });
  const { state } = run.log;
  const barred = limitsOf(state).flatMap(({ never_run = [] }) => never_run);
  const prefix = barred.length > 0 && (await run.workspace.commands.barredBy(check, barred));
  if (prefix) return say("check_barred", { prefix });
  const declined = state.requests.get(consentKey(attempt, check))?.answer?.approved === false;
  const nowhereToRun = declined && (await run.workspace.commands.whyNoSandbox()) !== undefined;
  return nowhereToRun ? say("check_declined") : undefined;
}

/** Runs one check and stores its result; the fold counts a failure as a try, and hands it to the model. */
export async function runCheck(run: RunContext, attempt: Attempt, check: string): Promise<Stop | undefined> {
  const { signal, workspace } = run;
  const named = run.checks.get(check);
  if (named) {
    const { summary = "", output } = attempt.claim ?? {};
    const claim = {
      session: run.log.id,
      key: run.log.store.key || undefined,
      step: attempt.step ?? "",
      summary,
      output,
      signal,
    };
    return perform(run, attempt, check, "unconfined", () => named(claim));
  }
  if (!workspace) return undefined;
  const location = await checkLocation(run, attempt, check, workspace.commands);
  if (typeof location !== "string") return location;
  const outside = location === "outside" || location === "unconfined";
  const options = { outside, ...grantedInSandbox(run), signal };
  return perform(run, attempt, check, location, () => workspace.commands.check(check, options));
}

async function checkLocation(
  run: RunContext,
  attempt: Attempt,
  check: string,
  commands: Commands,
): Promise<CheckLocation | Stop | undefined> {
  const noSandbox = await warnIfNoSandbox(run);
  if (noSandbox && isApprovedCheck(run.log.state, check)) return "unconfined";
  const blocked = attempt.blocked.get(check);
  const mustLeave = noSandbox || blocked !== undefined;
  // A named prefix sends its check outside at once. `*` does so only after the sandbox has blocked the check.
  const granted = (await grantedPrefixes(run)).filter((prefix) => mustLeave || prefix !== "*");
  const prefixes = mustLeave || granted.length > 0 ? await commands.uncovered(check, granted) : [check];
  if (prefixes.length === 0) return "outside";
  if (!mustLeave) return "sandbox";
  if (blocked === LOCAL_SOCKETS && !noSandbox) return withSockets(run, attempt, check);

  const why = blocked
    ? `The sandbox made this check fail: ${blocked}`
    : "This check is not part of a plan that you started, and there is no sandbox.";
  const reply = await askConsent(run, consentKey(attempt, check), { kind: "outside", command: check, prefixes, why });
  if (!isAnswer(reply)) return stopOf(reply);
  if (reply.approved) return "outside";
  return noSandbox ? undefined : "sandbox only";
}

/** The answer on local sockets holds for the whole plan, so it is asked for once. */
async function withSockets(
  run: RunContext,
  attempt: Attempt,
  check: string,
): Promise<CheckLocation | Stop | undefined> {
  if (run.log.state.approved.sockets === undefined) {
    const reply = await askConsent(run, `sockets ${consentKey(attempt, check)}`, socketsRequest(check));
    if (!isAnswer(reply)) return stopOf(reply);
  }
  return run.log.state.approved.sockets ? "sandbox" : "sandbox only";
}

async function perform(
  run: RunContext,
  attempt: Attempt,
  check: string,
  location: CheckLocation,
  start: () => Promise<CheckRun>,
): Promise<undefined> {
  const scope = scopeOf(laneIn(run));
  const mark = await markOf(run, "tree");
  const intent = { lane: run.lane, mark, outside: location === "outside" };
  await run.commit((state): NewEvent[] => {
    const stillWanted = !state.halt && laneIn(run).attempt === attempt;
    return stillWanted ? [{ type: "check_started", check, ...scope, inner: intent }] : [];
  });
  if (!attempt.checking) return undefined;
  await run.fence.confirm();
  const result = await withGrace(start(), run.signal);
  const effects = await effectsSince(run, mark);
  const cut = !result || (run.signal.aborted && !result.passed);
  const output = cut ? "Interrupted." : clip(result.output, Math.min(LONGEST_OUTPUT, run.model("agent").window / 2));
  const inner = { lane: run.lane, effects, cut, blocked: location === "sandbox" && !cut ? result.blocked : undefined };
  await run.commit([{ type: "check_ended", check, passed: result?.passed ?? false, output, ...scope, inner }]);
  return undefined;
}

/** A check that began before a crash. The user is told, and it runs again. */
export async function reportInterruptedCheck(
  run: RunContext,
  { check, mark }: NonNullable<Attempt["checking"]>,
): Promise<undefined> {
  const effects = await effectsSince(run, mark);
  const events: NewEvent[] = [
    {
      type: "check_ended",
      check,
      passed: false,
      output: "Interrupted.",
      ...scopeOf(laneIn(run)),
      inner: { lane: run.lane, effects, cut: true },
    },
    notice("warning", say("check_interrupted", { check })),
  ];
  await run.commit(events);
  return undefined;
}
