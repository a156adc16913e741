import type { ScriptedReply } from "../models/scripted/model.ts";
import type { ScriptedMessage, ScriptedRequest } from "../models/scripted/request.ts";
import { TOUR_PLAN, TOUR_STEPS, TOUR_STUDY, type TourMove } from "./steps.ts";

const CURRENT_STEP = /^Current step, \d+ of \d+:\n.*?^ +- id: (\S+)$/ms;

const IN_CHAT =
  "I am a script, not a model, so I cannot answer that. Switch to Plan mode and send any message to see a plan, " +
  "or set up a model for real answers.";
const ON_FEEDBACK =
  "I am a script, not a model, so I cannot follow feedback. You can still reword, reorder and delete the steps " +
  "yourself, and then start the plan.";
const WITHOUT_PLAN = "I am a script, not a model, and only know the steps of my own plan. Ask for it in Plan mode.";

/** The tour's next reply. It keeps no count of its own, so steps may be edited, moved, deleted, retried or undone. */
export function tourReply({ tools, messages }: ScriptedRequest): ScriptedReply {
  if (tools.length === 0) return { text: IN_CHAT };
  return tools.some(({ name }) => name === "finish") ? work(messages) : study(messages);
}

function study(messages: ScriptedMessage[]): ScriptedReply {
  const hasPlan = messages.some(
    ({ role, name, text }) => name === "update_plan" || (role === "user" && /^# Plan$/m.test(text)),
  );
  const lastSaid = messages.findLast(({ role }) => role === "user");
  if (hasPlan && !lastSaid?.text.match(/deleted the plan|publish a plan/)) return { text: ON_FEEDBACK };
  const publish: TourMove = {
    progress: "I have what I need for a plan.",
    label: "publish the plan",
    tool: "update_plan",
    args: { ...TOUR_PLAN, steps: TOUR_STEPS.map(({ step }) => step) },
  };
  return (
    next([...TOUR_STUDY, publish], messages.slice(lastSaid ? messages.indexOf(lastSaid) : 0)) ?? { text: ON_FEEDBACK }
  );
}

function work(messages: ScriptedMessage[]): ScriptedReply {
  const start = messages.findLastIndex(({ role, text }) => role === "user" && CURRENT_STEP.test(text));
  const id = messages[start]?.text.match(CURRENT_STEP)?.[1];
  const known = TOUR_STEPS.find(({ step }) => step.id === id);
  if (!known)
    return reply(finish("failed", id ? "A script cannot do a step that you wrote. Skip it." : WITHOUT_PLAN), []);
  const done = finish("completed", known.summary);
  const { slip } = known;
  const slips = slip && wouldBeCaught(slip.breaks, messages.slice(0, start + 1));
  const sentBack = messages.slice(start).some(({ text }) => text.includes("This step breaks"));
  const moves = slips ? [...slip.moves, done, ...(sentBack ? [...slip.mend, done] : [])] : [...known.moves, done];
  const giveUp = finish("failed", "That did not hold, and a script has nothing else to try.");
  return next(moves, messages.slice(start)) ?? reply(giveUp, []);
}

/**
 * The script makes its mistake only where the engine is sure to catch it: in the last step of a plan that runs in order,
 * right after the step that it breaks was verified by its own check, which is not marked `once`.
 */
function wouldBeCaught(broken: string, told: ScriptedMessage[]): boolean {
  const check = TOUR_STEPS.find(({ step }) => step.id === broken)?.step.check;
  const latest = told.at(-1)?.text ?? "";
  return (
    /^Current step, (\d+) of \1:$/m.test(latest) &&
    latest.includes(`Record of step ${broken} (completed, verified)`) &&
    latest.includes(`Check \`${check}\` passed.`) &&
    !told.some(({ role, text }) => role === "user" && /\bonce\b|\bafter:/.test(text))
  );
}

/** The first of these moves that the messages do not hold yet. */
function next(moves: TourMove[], messages: ScriptedMessage[]): ScriptedReply | undefined {
  const [move, ...later] = moves.slice(messages.filter(({ role }) => role === "assistant").length);
  return move && reply(move, later);
}

function reply({ progress, label, tool, args }: TourMove, later: TourMove[]): ScriptedReply {
  const next_moves = [label, ...later.map((move) => move.label)];
  return { calls: [{ name: tool, arguments: { progress, next_moves, ...args } }] };
}

function finish(outcome: "completed" | "failed", summary: string): TourMove {
  const progress = outcome === "completed" ? "Ready for the check." : "Stopping here.";
  return { progress, label: "finish", tool: "finish", args: { outcome, summary } };
}
