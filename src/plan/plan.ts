import * as z from "zod";
import { type Coded, english, type Words } from "../text/messages/index.ts";

export const MAX_STEPS = 2000;

const list = z.array(z.string().trim().min(1));

export const limitsSchema = z.object({
  /** Globs of what may be written. Absent or empty means the whole project. */
  only: list.optional(),
  /** Globs of what may not be written. */
  never: list.optional(),
  /** Command prefixes that may not run. */
  never_run: list.optional(),
  /** Command prefixes that the plan needs to run outside the sandbox. */
  outside: list.optional(),
});

/** What an author writes about a step; the engine owns the rest. */
const stepFieldsSchema = z.object({
  title: z.string().trim().min(1),
  details: z.string().optional(),
  files: list.optional(),
  check: z.string().optional(),
  /** The check is true only when the step ends, so it is not run again after later steps. */
  once: z.boolean().optional(),
  /** Ids of earlier steps. Absent means all earlier steps, and empty means none. */
  after: list.optional(),
  /** The title of its phase. Neighbouring steps with the same title are one phase. */
  phase: z.string().optional(),
  /** Its author says that it may be left out. It is pending like any other step, until someone skips it. */
  optional: z.boolean().optional(),
});

const stepSchema = stepFieldsSchema.extend({
  id: z.string().min(1),
  status: z.enum(["pending", "in_progress", "completed", "failed", "skipped"]),
  /** Set on a completed step: true if its check passed and counts as verification. */
  verified: z.boolean().optional(),
  /** Set on a completed step, where it is known: whether its check fails without its changes to code. */
  proved: z.boolean().optional(),
  /** The summary of a finished step. */
  done: z.string().optional(),
});

export const planSchema = z.object({
  title: z.string(),
  task: z.string(),
  notes: z.string(),
  limits: limitsSchema,
  /** The path of the document that the plan was made from: relative to the project, or absolute where it lies outside. */
  source: z.string().min(1).optional(),
  steps: z.array(stepSchema).min(1).max(MAX_STEPS),
  /** Counts edits, not status changes. */
  revision: z.number().int().min(1),
  status: z.enum(["ready", "in_progress", "stopped", "completed"]),
});

/** One change to a plan. In `reword`, an absent field stays and `null` clears it. With no `before`, a step goes last. */
export const editSchema = z.discriminatedUnion("type", [
  z.object({
    type: z.literal("add"),
    step: stepFieldsSchema.extend({ id: z.string().min(1).optional() }),
    before: z.string().optional(),
  }),
  z.object({
    type: z.literal("reword"),
    id: z.string(),
    title: z.string().trim().min(1).optional(),
    details: z.string().nullish(),
    files: list.nullish(),
    check: z.string().nullish(),
    once: z.boolean().nullish(),
    after: list.nullish(),
    phase: z.string().nullish(),
    optional: z.boolean().nullish(),
  }),
  z.object({ type: z.literal("move"), id: z.string(), before: z.string().optional() }),
  z.object({ type: z.literal("delete"), id: z.string() }),
  z.object({
    type: z.literal("describe"),
    title: z.string().optional(),
    task: z.string().optional(),
    notes: z.string().optional(),
    limits: limitsSchema.optional(),
  }),
]);

export type Limits = z.infer<typeof limitsSchema>;
export type StepFields = z.infer<typeof stepFieldsSchema>;
export type Step = z.infer<typeof stepSchema>;
export type StepStatus = Step["status"];
export type Plan = z.infer<typeof planSchema>;
export type PlanStatus = Plan["status"];
export type Edit = z.infer<typeof editSchema>;

/** One line of a step-level diff between two revisions. */
export type PlanChange =
  | { type: "added" | "removed"; step: Step }
  | { type: "moved"; step: Step; from: number; to: number }
  | { type: "changed"; step: Step; was: Step; fields: (keyof StepFields)[] }
  | { type: "title" | "task" | "notes"; was: string; now: string }
  | { type: "limits"; was: Limits; now: Limits };

/** A plan, an edit or a plan file that cannot be accepted. The message names the cause, and the line if there is one. */
export class PlanError extends Error {
  override readonly name = "PlanError";
  readonly messageCoded?: Coded;

  constructor(
    cause: Words,
    readonly line?: number,
  ) {
    super(line === undefined ? english(cause) : `line ${line}: ${english(cause)}`);
    if (line === undefined && typeof cause !== "string") this.messageCoded = cause;
  }
}

export function isFinished(step: Step): boolean {
  return step.status === "completed" || step.status === "skipped";
}

export function planStatus(steps: Step[], started: boolean, running: boolean): PlanStatus {
  if (steps.every(isFinished)) return "completed";
  if (!started) return "ready";
  return running ? "in_progress" : "stopped";
}
