import type { Plan, Step } from "../plan/plan.ts";
import { findStep, stepNamed } from "../plan/steps.ts";
import type { Command } from "../session/commands.ts";
import { WaymarkError } from "../text/errors.ts";
import { nearestName } from "../text/spelling.ts";

/** What a person types after a `/`. */
export interface Slash {
  name: string;
  /** The argument, in brackets where it is optional. */
  hint?: string;
  description: string;
}

/** A slash command that maps to one session command. `plan` is the revision that the person sees. */
export interface SessionSlash extends Slash {
  command(argument: string | undefined, plan: Plan | undefined): Command;
}

export const SESSION_SLASHES: SessionSlash[] = [
  {
    name: "restore",
    hint: "REVISION",
    description: "Bring back an earlier revision of the plan",
    command: (to, plan) => restoreCommand(to, plan),
  },
  {
    name: "until",
    hint: "STEP",
    description: "Run the plan up to a step",
    command: (step, plan) => ({ type: "start", until: stepId(step, plan), revision: needPlan(plan).revision }),
  },
  {
    name: "phase",
    hint: "[PHASE]",
    description: "Run one phase of the plan, or the next",
    command: (phase = "next", plan) => ({ type: "start", phase, revision: needPlan(plan).revision }),
  },
  {
    name: "required",
    hint: "[PHASE]",
    description: "Run the plan, or a phase, without its optional steps",
    command: (phase, plan) => ({ type: "start", phase, skipOptional: true, revision: needPlan(plan).revision }),
  },
  {
    name: "tick",
    hint: "[off]",
    description: "Tick finished steps in the file that the plan came from",
    command: (off) => {
      if (off !== undefined && off !== "off") throw new WaymarkError("invalid", "Write it as /tick or /tick off.");
      return { type: "tick", on: off === undefined };
    },
  },
  {
    name: "retry",
    hint: "[STEP]",
    description: "Do a failed or unverified step again",
    command: (step, plan) => ({ type: "retry", step: stepId(step ?? failedStep(plan), plan) }),
  },
  {
    name: "skip",
    hint: "STEP",
    description: "Skip a step",
    command: (step, plan) => ({ type: "skip", step: stepId(step, plan) }),
  },
  {
    name: "verify",
    description: "Run the finished steps' checks again",
    command: () => ({ type: "verify" }),
  },
  {
    name: "accept",
    hint: "[STEP]",
    description: "Accept the tests that were changed",
    command: (step, plan) => ({ type: "accept_tests", step: step && stepId(step, plan) }),
  },
  {
    name: "once",
    hint: "STEP",
    description: "Stop running a step's check again, or go back to that",
    command: (step, plan) => onceCommand(needPlan(plan), findStep(needPlan(plan), stepId(step, plan))),
  },
  {
    name: "lift",
    hint: "LIMIT",
    description: "Lift a limit, by its glob or command",
    command: (limit = "") => ({ type: "lift", limit }),
  },
  {
    name: "undo",
    hint: "[STEP]",
    description: "Reverse a step, or the latest work",
    command: (step, plan) => ({ type: "undo", step: anyStep(step, plan) }),
  },
  {
    name: "redo",
    hint: "[STEP]",
    description: "Reverse an undo",
    command: (step, plan) => ({ type: "redo", step: anyStep(step, plan) }),
  },
];

/** Splits `/name argument`. Other text, such as a message that starts with a path, gives `undefined`. */
export function parseSlash(text: string): { name: string; argument?: string } | undefined {
  const [, name, argument] = /^\/([a-z-]+)(?:\s+(.+))?$/is.exec(text.trim()) ?? [];
  return name ? { name: name.toLowerCase(), argument } : undefined;
}

/** Splits a message that may call a custom command. `/custom:name` reaches one whose name a face uses for its own. */
export function parseCustomCall(text: string): { name: string; words: string } | undefined {
  const [, name, words = ""] = /^\/(?:custom:)?([\p{L}\p{M}\p{N}_.:-]+)(?:\s+(.*))?$/isu.exec(text.trim()) ?? [];
  return name ? { name: name.normalize().toLowerCase(), words } : undefined;
}

/** Custom commands as a face with commands of its own offers them. */
export function customSlashes(custom: Slash[], taken: string[]): Slash[] {
  return custom.map((slash) => (taken.includes(slash.name) ? { ...slash, name: `custom:${slash.name}` } : slash));
}

/**
 * Who takes a typed text in a face whose own commands are `taken`. A word that is no command makes a message, as in
 * `/tmp is full`, unless it stands alone or is one slip from a command: in Agent mode a message can start a plan.
 */
export async function takerOf(
  text: string,
  taken: string[],
  custom: () => Promise<Slash[]>,
): Promise<"face" | "custom" | "model"> {
  const call = parseCustomCall(text);
  if (!call) return "model";
  if (taken.includes(parseSlash(text)?.name ?? "")) return "face";
  const names = (await custom()).map(({ name }) => name);
  if (names.includes(call.name)) return "custom";
  const meant = nearestName(call.name, [...taken, ...names], 1);
  if (call.words && !meant) return "model";
  const guess = meant ? `Did you mean /${meant}?` : "Type / to see them.";
  throw new WaymarkError("invalid", `There is no command /${call.name}. ${guess} For a message, put it in quotes.`);
}

export function needPlan(plan: Plan | undefined): Plan {
  if (!plan) throw new WaymarkError("refused", "There is no plan yet. Describe a task in Plan mode to get one.");
  return plan;
}

/** The command that restores the revision whose number a person typed. */
export function restoreCommand(to: string | undefined, plan: Plan | undefined): Command {
  if (!/^\d{1,9}$/.test(to ?? "")) throw new WaymarkError("invalid", "Which revision? Give its number, such as 1.");
  return { type: "restore", to: Number(to), revision: plan?.revision };
}

/** The edit that switches a step's `once`. A finished step can take it too. */
export function onceCommand({ revision }: Plan, { id, check, once }: Step): Command {
  if (!check && !once) throw new WaymarkError("refused", `Step ${id} has no check.`);
  return { type: "edit", revision, edits: [{ type: "reword", id, once: !once }] };
}

function stepId(step: string | undefined, plan: Plan | undefined): string {
  const known = needPlan(plan);
  if (!step) throw new WaymarkError("invalid", "Which step? Give its number after the command.");
  return findStep(known, step).id;
}

/** A name that the plan lacks is sent as it is: it may be that of an earlier plan's step. */
function anyStep(step: string | undefined, plan: Plan | undefined): string | undefined {
  return (step && plan && stepNamed(plan, step)?.id) || step;
}

function failedStep(plan: Plan | undefined): string | undefined {
  return plan?.steps.find((step) => step.status === "failed")?.id;
}
