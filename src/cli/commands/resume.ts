import type { Session } from "../../agent/api.ts";
import type { Command } from "../../session/commands.ts";
import type { SessionView } from "../../session/view.ts";
import { WaymarkError } from "../../text/errors.ts";
import { findSession, withAgent } from "../context.ts";
import type { Flags } from "../flags.ts";
import { readText } from "../input.ts";
import { unfinishedLines } from "../output/next-commands.ts";
import { print, printJson, tell } from "../output/print.ts";
import { concludeIdle, type Job, perform, reserveOut } from "../run/conclude.ts";
import { setTicking } from "../run/tick.ts";
import type { Handler } from "./handler.ts";

export const resume: Handler = async (words, flags) => {
  const message = await readText(words);
  checkUsage(words, message, flags);
  const out = await reserveOut(flags);
  return withAgent(flags, async (context) => {
    const session = await findSession(context, "There is nothing to resume: this project has no sessions yet.");
    const view = await session.view();
    const job = { session, flags, out };
    await setTicking(session, context);
    if (view.running) return steer(session, view, message, flags);
    if (flags.pause)
      throw new WaymarkError("refused", `Session ${session.id} is not running, so there is nothing to pause.`);

    const approve = flags.reject ? false : flags.approve;
    const asked = { message: message || undefined, approve, retry: flags.retry, skip: flags.skip };
    if (Object.values(asked).every((value) => value === undefined) && hasNothingToResume(view)) {
      const code = await sayNothingToDo(job, view, context.signal);
      if (!flags.session) tell(...unfinishedLines(await context.agent.sessions(), flags));
      return code;
    }
    const { until, phase, skipOptional, parallel, always } = flags;
    const course = { until, phase, skipOptional, parallel, signal: context.signal };
    return perform(job, () => session.resume({ ...asked, always, ...course }));
  });
};

function checkUsage(words: string[], message: string, { always, approve }: Flags): void {
  if (words.length > 0 && !message) throw new WaymarkError("invalid", "The message is empty.");
  if (always && !approve) throw new WaymarkError("invalid", "--always goes with --approve.");
}

function stepCommand({ retry, skip }: Flags): Command | undefined {
  if (retry !== undefined) return { type: "retry", step: retry };
  return skip === undefined ? undefined : { type: "skip", step: skip };
}

/**
 * Whether there is nothing to resume. The outcome alone cannot tell: an undo or an edit can reopen a completed plan.
 */
function hasNothingToResume({ outcome, plan, requests }: SessionView): boolean {
  if (requests.length > 0 || plan?.status === "stopped") return false;
  return outcome === undefined || outcome === "completed" || outcome === "planned";
}

function sayNothingToDo(job: Job, { plan }: SessionView, signal: AbortSignal): Promise<number> {
  if (plan?.status === "ready")
    return concludeIdle(job, "planned", "Nothing to resume: the plan is ready, and not started.", signal);
  return concludeIdle(
    job,
    "completed",
    `Nothing to resume: the ${plan ? "plan is complete" : "session's work is done"}.`,
    signal,
  );
}

/** The session is running in another process, so the message or the decision is sent to that process. */
async function steer(session: Session, view: SessionView, message: string, flags: Flags): Promise<number> {
  const commands = steering(view, message, flags);
  if (commands.length === 0) {
    throw new WaymarkError(
      "refused",
      `Session ${session.id} is running in another process. Send it a message, or --pause.`,
    );
  }
  for (const command of commands) {
    await session.send(command);
    if (flags.json) printJson({ type: "sent", session: session.id, command: command.type });
    else print(`Sent the ${command.type} to session ${session.id}, which is running in another process.`);
  }
  return 0;
}

function steering({ requests: [request] }: SessionView, text: string, flags: Flags): Command[] {
  const { approve = false, reject, always, pause } = flags;
  if (approve || reject) {
    if (!request) throw new WaymarkError("refused", "The session is not waiting for a decision.");
    return [{ type: "answer", request: request.id, approved: approve, always, text: text || undefined }];
  }
  const commands: (Command | undefined)[] = [
    text ? { type: "message", text } : undefined,
    pause ? { type: "pause" } : stepCommand(flags),
  ];
  return commands.filter((command) => command !== undefined);
}
