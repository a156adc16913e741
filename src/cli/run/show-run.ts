import type { Run, RunResult, Session } from "../../agent/api.ts";
import { isStored } from "../../session/events.ts";
import { foldView, type SessionView } from "../../session/view.ts";
import { isAttended } from "../context.ts";
import type { Flags } from "../flags.ts";
import { printJson } from "../output/print.ts";
import { Progress } from "../output/progress.ts";
import { Asker } from "./asker.ts";

export interface ShownRun {
  result: RunResult;
  view: SessionView;
  /** Whether the run's reply is on the screen already. */
  streamed: boolean;
}

/** Starts a run and shows it to its end. On a terminal, its requests are asked in place. */
export async function showRun(session: Session, start: () => Run, flags: Flags): Promise<ShownRun> {
  let view = await session.view();
  const progress = new Progress();
  const asker = isAttended(flags) ? new Asker(session, progress) : undefined;
  const run = start();
  try {
    for await (const event of run) {
      if (isStored(event) && event.seq > view.seq) view = foldView(view, event);
      if (flags.json) printJson(event);
      else progress.draw(event, view);
      if (view.running) asker?.update(view.requests);
    }
    return { result: await run.result, view, streamed: progress.streamed };
  } finally {
    asker?.update([]);
    progress.close();
  }
}
