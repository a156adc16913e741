import type { Answer, Need } from "../../session/events.ts";
import { describeNeed } from "../../session/requests.ts";
import type { SessionState } from "../../session/state.ts";
import { halted, laneIn, type Run, type Runner, type Stop } from "../run/context.ts";

/** Lapses without a decision, as when its step is skipped. The caller looks at the state again. */
const WITHDRAWN = "withdrawn";

/**
 * A person's answer. The request is stored under `key`, so any later run finds it, or its answer, and never asks twice.
 * With nobody there, the run stops as waiting.
 */
export async function ask(run: Runner, key: string, need: Need): Promise<Answer | Stop | typeof WITHDRAWN> {
  const { journal } = run;
  const { attempt } = laneIn(run);
  const isOpen = ({ asked }: SessionState): boolean => asked.has(key) && !asked.get(key)?.answer;
  await run.commit((state) => {
    if (state.asked.has(key) || state.halt || laneIn(run).attempt !== attempt) return [];
    const request = { ...need, id: run.newId(), step: state.view.mode === "agent" ? attempt?.step : undefined };
    return [{ type: "request", request, inner: { key, lane: run.lane } }];
  });
  if (run.attended) await journal.until((state) => !isOpen(state) || state.halt !== undefined, run.signal);
  const answer = journal.state.asked.get(key)?.answer;
  if (answer) return answer;
  return halted(run) ?? (isOpen(journal.state) && !run.signal.aborted ? waitingFor(need) : WITHDRAWN);
}

function waitingFor(need: Need): Stop {
  return { outcome: "waiting", reason: describeNeed(need).question };
}

export function isAnswer(reply: Answer | Stop | typeof WITHDRAWN): reply is Answer {
  return reply !== WITHDRAWN && "approved" in reply;
}

/** What a caller returns where it got no answer. */
export function stopOf(reply: Stop | typeof WITHDRAWN): Stop | undefined {
  return reply === WITHDRAWN ? undefined : reply;
}

const GRANTS = "allowed prefixes";

/** Asks, and keeps for the project the prefixes that the user allowed for good. */
export async function consent(run: Run, key: string, need: Need): Promise<Answer | Stop | typeof WITHDRAWN> {
  const reply = await ask(run, key, need);
  // "Always" covers the prefixes that the user was shown, which an earlier run may have worked out.
  const shown = run.journal.state.asked.get(key)?.need;
  if (shown?.kind === "outside" && isAnswer(reply) && reply.approved && reply.always) {
    await run.journal.store.set(
      GRANTS,
      JSON.stringify([...new Set([...(await keptPrefixes(run)), ...shown.prefixes])]),
    );
  }
  return reply;
}

/** What may run outside the sandbox without a question. A plan's own prefixes count only while it is worked on. */
export async function grantedPrefixes(run: Run): Promise<string[]> {
  const { view, approved } = run.journal.state;
  if (view.mode !== "agent") return [];
  const planned = laneIn(run).attempt?.step ? (view.plan?.limits.outside ?? []) : [];
  return [...run.allow, ...(await keptPrefixes(run)), ...planned.filter((prefix) => approved.outside.has(prefix))];
}

async function keptPrefixes({ journal }: Runner): Promise<string[]> {
  return JSON.parse((await journal.store.get(GRANTS)) ?? "[]");
}
