import { formatStep } from "../../plan/file/format.ts";
import { writeInto } from "../../plan/limits/merge.ts";
import { isFinished, type Limits, type Plan, type Step } from "../../plan/plan.ts";
import type { SessionState } from "../../session/state.ts";
import { say, type Words } from "../../text/messages/index.ts";
import { count } from "../../text/text.ts";
import { amend, identify, type Proposal, type ProposedStep, redraft } from "./proposal.ts";

// A plan that was made from someone's file. The model adds to it, and whatever it sends, nothing of the author's goes.

const STEPS_AT_ONCE = 40;

type Sent = ProposedStep & { id: string };

/** Planning. `base` is the plan as it stands, which the user may have edited. */
export function addToAuthored(base: Plan, authored: Plan, proposal: Proposal, usedIds: ReadonlySet<string>): Plan {
  const worded = keepingWords(base, authored, proposal, usedIds);
  const limits = keepingLimits(base.limits, authored.limits, proposal.limits);
  if (authored.steps.length === 0) return redraft(base, { ...worded, limits }, usedIds);

  const written = new Map(authored.steps.map((step) => [step.id, step]));
  const present = new Map(base.steps.map((step) => [step.id, step]));
  const steps = worded.steps.flatMap((sent, index): Sent[] => {
    const [now, was] = [present.get(sent.id), written.get(sent.id)];
    if (now && isFinished(now)) return [];
    if (now) return [was ? keepingFields(now, was, sent) : sent];
    // A new step that was sent in its place among the others stays there.
    return [{ ...sent, before: sent.before || worded.steps.slice(index).find(({ id }) => present.has(id))?.id }];
  });
  const remove = proposal.remove?.filter((id) => !written.has(id));
  const draft = amend(base, { ...worded, steps, remove, limits }, usedIds);
  const anchors = new Map(steps.map(({ id, before }) => [id, present.get(before ?? "")]));
  const inPhase = (step: Step): Step => {
    const phase = present.has(step.id) ? undefined : anchors.get(step.id)?.phase;
    return phase ? { ...step, phase } : step;
  };
  return { ...draft, steps: draft.steps.map(inPhase) };
}

/** The proposal with the author's titles left alone, and its details and notes put after theirs. */
export function keepingWords(
  base: Plan,
  authored: Plan,
  proposal: Proposal,
  usedIds: ReadonlySet<string>,
): Omit<Proposal, "steps"> & { steps: Sent[] } {
  const written = new Map(authored.steps.map((step) => [step.id, step]));
  const steps = identify(base, proposal.steps, usedIds).map((sent): Sent => {
    const was = written.get(sent.id);
    const now = was && base.steps.find(({ id }) => id === sent.id);
    return now ? { ...sent, title: now.title, details: withAddition(now.details, was.details, sent.details) } : sent;
  });
  const title = authored.title ? undefined : proposal.title;
  return { ...proposal, title, steps, notes: withAddition(base.notes, authored.notes, proposal.notes) };
}

/** The model's text replaces only its own earlier addition. Text that the user has rewritten stays whole. */
function withAddition(now = "", written = "", sent: string | undefined): string | undefined {
  if (sent === undefined) return undefined;
  const kept = now.startsWith(written) ? written : now;
  if (kept.includes(sent.trim())) return kept;
  return sent.trim().startsWith(kept.trim()) ? sent : `${kept}\n\n${sent.trim()}`;
}

/** The author's place, check and files stay. The step may wait for more steps, and never for fewer. */
function keepingFields(now: Step, was: Step, { id, details, files, check, once, after }: Sent): Sent {
  const own = now.files?.filter((file) => was.files?.includes(file)) ?? [];
  return {
    id,
    details,
    files: files && [...own, ...files],
    after: after && now.after && [...now.after, ...after],
    ...(!(was.check && now.check) && { check, once }),
  };
}

function keepingLimits(now: Limits, written: Limits, sent: Limits | undefined): Limits | undefined {
  const held = (key: keyof Limits): string[] => now[key]?.filter((item) => written[key]?.includes(item)) ?? [];
  const wanted = { ...now, ...sent };
  const only = written.only?.length ? now.only : wanted.only;
  const outside = [...new Set([...held("outside"), ...(wanted.outside ?? [])])];
  return sent && writeInto({ ...wanted, only, outside }, [{ never: held("never"), never_run: held("never_run") }]);
}

/**
 * A long plan takes several calls. This asks for the next steps that lack a check, from beyond the last one that the
 * call named. Naming none of the author's steps, or the last, ends the pass.
 */
export function askForMore(state: SessionState, draft: Plan, proposal: Proposal): string | undefined {
  const { completing, authored } = state.origin;
  if (!completing || !authored || !state.view.plan) return undefined;
  const written = new Set(authored.steps.map(({ id }) => id));
  const named = new Set(identify(state.view.plan, proposal.steps, state.usedIds).map(({ id }) => id));
  const last = draft.steps.findLastIndex(({ id }) => named.has(id) && written.has(id));
  const left = draft.steps.flatMap((step, index) =>
    last >= 0 && index > last && !step.check && !isFinished(step) ? formatStep(step, index + 1) : [],
  );
  if (left.length === 0) return undefined;
  return [
    `That is saved. There is still no check for ${count(left.length, "later step")}. Go on with these, or call update_plan with no steps to end:`,
    ...left.slice(0, STEPS_AT_ONCE),
  ].join("\n");
}

/** For the user, at the end of the first pass. */
export function describeUnchecked({ steps }: Plan): Words | undefined {
  const open = steps.filter((step) => !isFinished(step));
  const { length } = open.filter(({ check }) => !check);
  return length > 0 ? say("steps_unchecked", { unchecked: length, count: open.length }) : undefined;
}
