import type { Run, RunResult, Session } from "../../agent/api.ts";
import { type Call, isStored } from "../../session/events.ts";
import { foldView, type SessionView } from "../../session/view.ts";
import { isAttended } from "../context.ts";
import type { Flags } from "../flags.ts";
import { printJson } from "../output/print.ts";
import { Progress, type ProgressOptions } from "../output/progress.ts";
import { Asker } from "./asker.ts";

export interface ShownRun {
  result: RunResult;
  view: SessionView;
  /** Whether the run's reply is on the screen already. */
  streamed: boolean;
}

/** Starts a run and shows it to its end. On a terminal, its requests are asked in place. */
export async function showRun(
  session: Session,
  start: () => Run,
  flags: Flags,
  options?: ProgressOptions,
): Promise<ShownRun> {
  let view = await session.view();
  const progress = new Progress(await unfinishedCalls(session), { ...options, thoughts: flags.thoughts });
  const asker = isAttended(flags) ? new Asker(session, progress) : undefined;
  const run = start();
  try {
    for await (const event of run) {
      if (isStored(event) && event.seq > view.seq) view = foldView(view, event);
      if (flags.json) printJson(event);
      else progress.draw(event, view);
      if (view.running && !view.verifying) asker?.update(view.requests);
    }
    return { result: await run.result, view, streamed: progress.streamed };
  } finally {
    asker?.update([]);
    progress.close();
  }
}

/** The calls that the model has made and that have no result yet, such as one that waits for approval. */
async function unfinishedCalls(session: Session): Promise<Call[]> {
  const calls = new Map<string, Call>();
  for await (const event of session.events({ follow: false })) {
    if (event.type === "move") for (const call of event.calls) calls.set(call.id, call);
    if (event.type === "call_ended") calls.delete(event.call);
  }
  return [...calls.values()];
}
