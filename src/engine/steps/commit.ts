import { changesToCommit } from "../../session/commits.ts";
import type { StepRecord } from "../../session/events.ts";
import type { NewEvent } from "../../session/log.ts";
import { tickedFiles } from "../../session/origin.ts";
import { type Attempt, scopeOf, workOf } from "../../session/state.ts";
import { latestVersions } from "../../session/versions.ts";
import { exactList } from "../../text/display.ts";
import { WaymarkError } from "../../text/errors.ts";
import { say, sentences, type Words, worded } from "../../text/messages/index.ts";
import { clip, count } from "../../text/text.ts";
import { effectsSince } from "../calls/effects.ts";
import { markOf } from "../calls/execute.ts";
import { isAnswer, type Reply, stopOf } from "../consent/ask.ts";
import { askConsent, grantedPrefixes } from "../consent/grants.ts";
import type { Draft, Repository } from "../repository-port.ts";
import { laneIn, type RunContext, type Stop, stopBecause, tellOnce } from "../run/context.ts";
import { commitMessage } from "./commit-message.ts";
import { conclude, failTry } from "./conclude.ts";

// `--commit`: from a step that has passed to its commit and its record. docs/git.md has the rules.

const COMMIT = "git commit";
/** The hooks are stored and shown as a check of this name. */
const HOOKS = "git's commit hooks";
const LONGEST_OUTPUT = 12_000;
const MOST_NAMED = 20;
const SATISFY_HOOK =
  'Mend what it objects to, leave the hook as it is, and call finish again. If it objects to the commit message, begin your summary with a line "Subject: " and a subject that it accepts. Do not commit yourself.';

/** Before any model call: ends a commit that a crash cut short, and throws where commits are wanted and impossible. */
export async function prepareCommits(run: RunContext): Promise<undefined> {
  const { committing, parameters, view } = run.log.state;
  if (view.mode === "chat" || !(parameters.commit || committing)) return;
  if (!run.workspace) throw new WaymarkError("invalid", "The option commit needs a project.");
  const repository = await run.workspace.repository();
  const why = parameters.commit && (await repository.whyNoCommits());
  if (why) throw new WaymarkError("invalid", cannotCommit(why));
  if (committing && view.mode === "agent")
    await run.commit([{ type: "commit_ended", made: await repository.settle(committing) }]);
}

/** Commits the attempt's work and stores its record. Where it stores no record, the move loop goes on from the log. */
export async function commitAndConclude(
  run: RunContext,
  attempt: Attempt,
  verdict: Partial<StepRecord>,
): Promise<Stop | undefined> {
  const { state } = run.log;
  const work = workOf(state, attempt);
  const ticked = tickedFiles(state).filter((path) => !path.startsWith("/"));
  if (ticked.length > 0) await tellOnce(run, "info", say("commit_leaves_ticks", { files: named(ticked) }));
  const pending = work && changesToCommit(state, work);
  if (!run.workspace || !pending?.changes.length) return conclude(run, attempt, verdict);
  const repository = await run.workspace.repository();
  const why = await repository.whyNoCommits();
  if (why) return stopBecause("paused", cannotCommit(why));

  const reply = await askAboutHooks(run, attempt, repository);
  if (!isAnswer(reply)) return stopOf(reply);
  if (!reply.approved)
    return conclude(run, attempt, { ...verdict, ...worded("notCommitted", say("commit_hooks_declined")) });

  const draft = await repository.draft(pending.changes);
  if (draft.entangled.length > 0) return stopBecause("paused", cannotCommit(whyEntangled(draft.entangled)));
  if (draft.foreign.length > 0) await tellOnce(run, "warning", say("commit_foreign", { files: named(draft.foreign) }));
  if (draft.empty) return conclude(run, attempt, verdict);

  if (draft.hasHooks && !attempt.passed.has(HOOKS)) {
    const mayCommit = await runHooks(run, attempt, draft);
    if (!mayCommit) return undefined;
  }
  const message = (draft.hasHooks && attempt.commitMessage) || commitMessage(state, attempt);
  const intent = { ...(await draft.prepare(message)), covers: pending.covers };
  await run.commit(() => (isWanted(run, attempt) ? [{ type: "commit_started", intent }] : []));
  if (state.committing?.id !== intent.id) return undefined;
  await repository.publish(intent);
  await run.commit([{ type: "commit_ended", made: await repository.settle(intent) }]);
  const after = await repository.afterCommit(run.signal);
  if (after && !after.passed)
    await tellOnce(run, "warning", say("commit_hook_after", { output: clip(after.output, 1000) }));
  return conclude(run, attempt, verdict);
}

/** Hooks run outside the sandbox, so what the session has changed of them needs the same consent as a command there. */
async function askAboutHooks(run: RunContext, attempt: Attempt, repository: Repository): Promise<Reply> {
  const { state } = run.log;
  const since = Math.min(attempt.since, state.workBegan ?? attempt.since);
  const { files, fingerprint } = await repository.changedHookFiles(latestVersions(state), since);
  const key = `hooks ${fingerprint}`;
  const approved = [...state.requests].some(([asked, { answer }]) => asked.startsWith(key) && answer?.approved);
  if (files.length === 0 || approved) return { approved: true };
  const prefixes = (await run.workspace?.commands.uncovered(COMMIT, await grantedPrefixes(run))) ?? [COMMIT];
  if (prefixes.length === 0) return { approved: true };
  const why = `Git's hooks and filters run outside the sandbox, and may run or read what has changed in this session: ${named(files)}`;
  const request = { kind: "outside", command: COMMIT, prefixes, why } as const;
  return askConsent(run, `${key} ${attempt.id}`, request);
}

/** Says whether the commit may follow at once. Where a hook has changed files, the checks must first run again. */
async function runHooks(run: RunContext, attempt: Attempt, draft: Draft): Promise<boolean> {
  const shown = { check: HOOKS, ...scopeOf(laneIn(run)) };
  const intent = { lane: run.lane, mark: await markOf(run, "tree"), outside: false, hooks: true };
  await run.commit((): NewEvent[] =>
    isWanted(run, attempt) ? [{ type: "check_started", ...shown, inner: intent }] : [],
  );
  if (!attempt.checking) return false;
  const { passed, message, ...result } = await draft.runHooks(commitMessage(run.log.state, attempt), run.signal);
  const effects = await effectsSince(run, intent.mark);
  const cut = run.signal.aborted && !passed;
  const output = clip(result.output, Math.min(LONGEST_OUTPUT, run.model("agent").window / 2));
  const inner = { lane: run.lane, effects, cut, hooks: { message } };
  await run.commit([{ type: "check_ended", ...shown, passed, output, inner }]);
  if (!passed && !cut) {
    const changed = effects && say("commit_hook_changed", { files: named(effects.changes.map(({ path }) => path)) });
    await failTry(
      run,
      attempt,
      { ...worded("reason", sentences(say("commit_hook_refused"), changed)), output },
      { advice: SATISFY_HOOK },
    );
  }
  return passed && !effects;
}

function isWanted(run: RunContext, attempt: Attempt): boolean {
  return !run.log.state.halt && laneIn(run).attempt === attempt;
}

function cannotCommit(why: Words): Words {
  return say("commit_impossible", { why });
}

function whyEntangled(files: string[]): Words {
  return say("commit_entangled", { files: named(files) });
}

function named(files: string[]): string {
  const more = files.length > MOST_NAMED ? ` and ${count(files.length - MOST_NAMED, "more file")}` : "";
  return exactList(files.slice(0, MOST_NAMED)) + more;
}
