import type { RequestBody } from "../../session/events.ts";
import { laneIn, type RunContext } from "../run/context.ts";
import { askPerson, isAnswer, type Reply } from "./ask.ts";

/** Asks, and keeps for the project the prefixes that the user allowed for good. */
export async function askConsent(run: RunContext, key: string, body: RequestBody): Promise<Reply> {
  const reply = await askPerson(run, key, body);
  // "Always" covers the prefixes that the user was shown, which an earlier run may have worked out.
  const shown = run.log.state.requests.get(key)?.body;
  if (shown?.kind === "outside" && isAnswer(reply) && reply.approved && reply.always) {
    await run.log.store.grants.add(shown.prefixes);
  }
  return reply;
}

/** What may run outside the sandbox without a question. A plan's own prefixes count only while it is worked on. */
export async function grantedPrefixes(run: RunContext): Promise<string[]> {
  if (run.log.state.view.mode !== "agent") return [];
  return laneIn(run).attempt?.step ? standingPrefixes(run) : [...run.allow, ...(await run.log.store.grants.all())];
}

/** The same for the plan's steps and their checks: by flag or setting, for good, and by the plan that a person started. */
export async function standingPrefixes(run: RunContext): Promise<string[]> {
  const { view, approved } = run.log.state;
  const planned = view.plan?.limits.outside?.filter((prefix) => approved.outside.has(prefix)) ?? [];
  return [...run.allow, ...(await run.log.store.grants.all()), ...planned];
}

/** What the user has allowed inside the sandbox. Local sockets lead out of it, so they count only in Agent mode. */
export function grantedInSandbox({ log }: RunContext): { secrets: string[]; sockets?: boolean } {
  const { approved, view } = log.state;
  return { secrets: [...approved.secrets], sockets: view.mode === "agent" ? approved.sockets : undefined };
}
