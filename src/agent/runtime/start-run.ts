import type { Stop } from "../../engine/run/context.ts";
import type { SessionLog } from "../../engine/run/session-log.ts";
import type { Command } from "../../session/commands.ts";
import type { AgentEvent } from "../../session/events.ts";
import { addUsage, NO_USAGE, UNREPORTED } from "../../session/usage.ts";
import { messageOf } from "../../text/errors.ts";
import type { Run, RunResult } from "../api.ts";
import { EventBuffer } from "./event-stream.ts";
import type { OpenSessions } from "./open-sessions.ts";
import { send } from "./send.ts";

type Tally = Pick<RunResult, "usage" | "output"> & {
  stop?: Stop;
  /** Whether a run that does work has been seen, and whether the latest only verifies. */
  runs?: { worked: boolean; verifying: boolean };
};

const LEFT_TO_WORKERS: Stop = {
  outcome: "interrupted",
  reason: "This agent was closed, and no longer follows the run. The workers go on with it.",
};

/** Sends the commands, then follows the run that they call for, in whichever process it is, to its end. */
export function startRun(
  sessions: OpenSessions,
  log: SessionLog,
  commands: () => Command[],
  signal?: AbortSignal,
  ifNoRun: Stop = { outcome: "interrupted" },
): Run {
  let tally: Tally = { usage: NO_USAGE };
  const opened = Promise.all([sessions.sync(log), log.store.news?.open()]).then(
    () => new EventBuffer(log, (event) => (tally = withEvent(tally, event))),
  );
  const result = opened.then(async (feed): Promise<RunResult> => {
    try {
      await sendAll(sessions, log, commands(), signal);
      const failure = await finished(sessions, log, signal);
      const { plan, records, requests, stepUsage } = log.state.view;
      const { stop = ifNoRun, runs, ...counted } = tally;
      return {
        ...(failure ?? stop),
        session: log.id,
        plan,
        records,
        requests,
        ...counted,
        ...(stepUsage && { stepUsage }),
      };
    } finally {
      feed.end();
    }
  });
  // A caller may read only the events, which then carry the rejection.
  result.catch(() => {});
  return {
    result,
    async *[Symbol.asyncIterator](): AsyncGenerator<AgentEvent> {
      yield* (await opened).read();
      await result;
    },
  };
}

/** A command may run checks before it returns, as skipping the last step does, and the signal stops those too. */
async function sendAll(
  sessions: OpenSessions,
  log: SessionLog,
  commands: Command[],
  signal?: AbortSignal,
): Promise<void> {
  const stopChecks = (): void => {
    if (log.state.verifyDue || log.state.view.verifying) send(sessions, log, { type: "interrupt" }).catch(() => {});
  };
  signal?.addEventListener("abort", stopChecks);
  try {
    for (const command of commands) await send(sessions, log, command);
  } finally {
    signal?.removeEventListener("abort", stopChecks);
  }
}

/** Resolves when no run is under way or called for; with a stop, where the run's own could not be stored or heard. */
async function finished(sessions: OpenSessions, log: SessionLog, signal?: AbortSignal): Promise<Stop | undefined> {
  const { state } = log;
  const interrupt = (): void => void send(sessions, log, { type: "interrupt" }).catch(() => {});
  const unwatch = sessions.watch(log);
  signal?.addEventListener("abort", interrupt);
  try {
    if (signal?.aborted) await send(sessions, log, { type: "interrupt" });
    while ((state.due || state.run) && !sessions.closed.aborted) {
      await sessions.run(log);
      await log.until(({ run }) => !run, sessions.closed);
    }
    return sessions.onWorkers && (state.due || state.run) ? LEFT_TO_WORKERS : undefined;
  } catch (error) {
    return { outcome: "failed", reason: messageOf(error) };
  } finally {
    signal?.removeEventListener("abort", interrupt);
    unwatch();
  }
}

function withEvent(tally: Tally, event: AgentEvent): Tally {
  switch (event.type) {
    case "move": {
      const reply = event.calls.length === 0 && !event.step && event.text;
      return { ...tally, usage: addUsage(tally.usage, event.usage), output: reply || tally.output };
    }
    case "usage_unreported":
      return { ...tally, usage: addUsage(tally.usage, UNREPORTED) };
    case "record":
      return { ...tally, output: event.record.output || tally.output };
    case "plan":
      return event.reason ? tally : { ...tally, output: undefined };
    case "run_started": {
      const { verifying = false } = event;
      // A run that was joined under way has shown only its end.
      const worked = tally.runs?.worked ?? tally.stop !== undefined;
      return { ...tally, runs: { worked: worked || !verifying, verifying } };
    }
    case "run_ended": {
      const { type, seq, at, ...stop } = event;
      // That the finished steps pass a later verify does not mean that the work was completed.
      return tally.runs?.worked && tally.runs.verifying && stop.outcome === "completed" ? tally : { ...tally, stop };
    }
    default:
      return tally;
  }
}
