import type { Session } from "../../agent/api.ts";
import type { Command } from "../../session/commands.ts";
import { isStored, type SessionEvent } from "../../session/events.ts";
import { foldView, type SessionView } from "../../session/view.ts";
import type { Context } from "../context.ts";
import { type Line, print, printJson } from "../output/print.ts";
import { Progress } from "../output/progress.ts";

/**
 * Sends a command that may run checks before it returns, such as an undo. It shows their progress, and lets Ctrl+C stop
 * them. `results` gives an event's lines for stdout. With `--json`, stdout has the command's own events and not those of
 * the checks, so that a program can read an undo's outcome from the last line.
 */
export async function showCommand(
  session: Session,
  command: Command,
  { flags, signal }: Context,
  results: (event: SessionEvent) => Line[],
): Promise<SessionView> {
  let view = await session.view();
  const progress = new Progress([], { marks: false });
  const sent = new AbortController();
  const stopChecks = (): void => {
    if (signal.aborted && view.verifying) session.send({ type: "interrupt" }).catch(() => {});
  };
  const follow = async (): Promise<void> => {
    let checking = false;
    for await (const event of session.events({ after: view.seq, signal: sent.signal })) {
      if (isStored(event)) view = foldView(view, event);
      checking ||= event.type === "run_started";
      if (event.type === "run_started") stopChecks();
      if (flags.json && !checking) printJson(event);
      else {
        if (isStored(event)) print(...results(event));
        progress.draw(event, view);
      }
    }
  };
  signal.addEventListener("abort", stopChecks);
  try {
    await Promise.all([follow(), session.send(command).finally(() => sent.abort())]);
    return view;
  } finally {
    signal.removeEventListener("abort", stopChecks);
    progress.close();
  }
}
