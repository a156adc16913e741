import { whyNotWritable } from "../../plan/limits/limits.ts";
import { changedFiles, compose, invert } from "../../session/changes.ts";
import { MAIN, type Work, workOf } from "../../session/state.ts";
import { say, wordsIn } from "../../text/messages/index.ts";
import { laneIn, type RunContext, type Stop, tellOnce } from "../run/context.ts";
import { askPerson, isAnswer, stopOf } from "./ask.ts";
import { limitsInForce } from "./limits-in-force.ts";

/** Work in this lane's tree whose changes beyond the limits still await the user's choice. */
export function unsettledWork(run: RunContext): Work | undefined {
  const { state } = run.log;
  const { attempt } = laneIn(run);
  const inTree = (work: Work): boolean =>
    run.lane === MAIN ? !work.inCopy : attempt !== undefined && work === workOf(state, attempt);
  return [...state.work.values()].find((work) => work.beyond.length > 0 && inTree(work));
}

/** The user keeps or reverts what a command changed beyond the limits. Not even `--yes` decides it. */
export async function settleLimits(run: RunContext, work: Work): Promise<Stop | undefined> {
  const limits = limitsInForce(run.log.state, run.workspace);
  const beyond = compose(work.beyond).filter(({ path }) => whyNotWritable(path, limits));
  const files = changedFiles(beyond).map(({ path }) => path);
  const key = `limits ${work.key} ${laneIn(run).attempt?.id} ${work.changes.length}`;
  const reply = files.length > 0 ? await askPerson(run, key, { kind: "limits", files }) : { approved: true };
  if (!isAnswer(reply)) return stopOf(reply);
  if (reply.approved || !run.workspace) {
    await run.commit([{ type: "limits_settled", work: work.key, reverted: [] }]);
    return undefined;
  }
  const { changes, conflicts } = await run.workspace.rebase(invert(beyond));
  const clashing = new Set(conflicts.map(({ path }) => path));
  const reverted = changes.filter(({ path }) => !clashing.has(path));
  await run.workspace.write(reverted);
  for (const conflict of conflicts)
    await tellOnce(run, "warning", say("not_reverted", { file: conflict.path, why: wordsIn(conflict, "detail") }));
  const note = `The user reverted your changes beyond the limits, to: ${files.join(", ")}. Leave those files alone.`;
  await run.commit([
    { type: "limits_settled", work: work.key, reverted },
    { type: "note", lane: run.lane, text: note },
  ]);
  return undefined;
}
