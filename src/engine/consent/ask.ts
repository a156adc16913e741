import type { Answer, RequestBody } from "../../session/events.ts";
import { describeRequest } from "../../session/requests.ts";
import type { SessionState } from "../../session/state.ts";
import { halted, laneIn, type RunContext, type RunControl, type Stop } from "../run/context.ts";

/** The request was withdrawn without a decision, as when its step is skipped. The caller looks at the state again. */
const WITHDRAWN = "withdrawn";

/**
 * A person's answer. The request is stored under `key`, so any later run finds it, or its answer, and never asks twice.
 * With nobody there, the run stops as waiting.
 */
export async function askPerson(
  run: RunControl,
  key: string,
  body: RequestBody,
): Promise<Answer | Stop | typeof WITHDRAWN> {
  const { log } = run;
  const { attempt } = laneIn(run);
  const isOpen = ({ requests }: SessionState): boolean => requests.has(key) && !requests.get(key)?.answer;
  await run.commit((state) => {
    if (state.requests.has(key) || state.halt || laneIn(run).attempt !== attempt) return [];
    const request = { ...body, id: run.newId(), step: state.view.mode === "agent" ? attempt?.step : undefined };
    return [{ type: "request", request, inner: { key, lane: run.lane } }];
  });
  if (run.attended) await log.until((state) => !isOpen(state) || state.halt !== undefined, run.signal);
  const answer = log.state.requests.get(key)?.answer;
  if (answer) return answer;
  return halted(run) ?? (isOpen(log.state) && !run.signal.aborted ? waitingFor(body) : WITHDRAWN);
}

function waitingFor(body: RequestBody): Stop {
  return { outcome: "waiting", reason: describeRequest(body).question };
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
export async function askConsent(
  run: RunContext,
  key: string,
  body: RequestBody,
): Promise<Answer | Stop | typeof WITHDRAWN> {
  const reply = await askPerson(run, key, body);
  // "Always" covers the prefixes that the user was shown, which an earlier run may have worked out.
  const shown = run.log.state.requests.get(key)?.body;
  if (shown?.kind === "outside" && isAnswer(reply) && reply.approved && reply.always) {
    await run.log.store.set(GRANTS, JSON.stringify([...new Set([...(await keptPrefixes(run)), ...shown.prefixes])]));
  }
  return reply;
}

/** What may run outside the sandbox without a question. A plan's own prefixes count only while it is worked on. */
export async function grantedPrefixes(run: RunContext): Promise<string[]> {
  const { view, approved } = run.log.state;
  if (view.mode !== "agent") return [];
  const planned = laneIn(run).attempt?.step ? (view.plan?.limits.outside ?? []) : [];
  return [...run.allow, ...(await keptPrefixes(run)), ...planned.filter((prefix) => approved.outside.has(prefix))];
}

async function keptPrefixes({ log }: RunControl): Promise<string[]> {
  return JSON.parse((await log.store.get(GRANTS)) ?? "[]");
}
