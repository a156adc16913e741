import * as z from "zod";
import { editSchema, type limitsSchema, planSchema } from "../plan/plan.ts";
import { EFFORTS } from "./effort.ts";

const MAX_MESSAGE_LENGTH = 2_000_000;
const MAX_IMAGE_LENGTH = 14_000_000;

export const modeSchema = z.enum(["chat", "plan", "agent"]);
const text = z.string().max(MAX_MESSAGE_LENGTH, "is longer than two million characters");
const revision = z.number().int();

export const attachmentSchema = z.discriminatedUnion("kind", [
  z.object({ kind: z.literal("text"), name: z.string(), text }),
  z.object({
    kind: z.literal("image"),
    name: z.string(),
    mediaType: z.enum(["image/png", "image/jpeg", "image/gif", "image/webp"]),
    /** Base64. */
    data: z.string().max(MAX_IMAGE_LENGTH, "is an image of more than 10 MB"),
  }),
]);

const runParameters = {
  /** Pause once this step, by id or number, has ended. */
  until: z.string().optional(),
  /** Run only this phase, by number or title, and then pause. `next` is the first that has steps left. */
  phase: z.string().trim().min(1).optional(),
  /** Skip the optional steps that the run would reach. */
  skipOptional: z.boolean().optional(),
  /** How many independent steps may run at once. */
  parallel: z.number().int().min(1).max(64).optional(),
};

/** Everything that a person can ask of a session. */
export const commandSchema = z.discriminatedUnion("type", [
  z.object({
    type: z.literal("message"),
    text,
    /** Switches the mode first. */
    mode: modeSchema.optional(),
    attachments: z.array(attachmentSchema).optional(),
    /** The revision that the user saw. In Agent mode, a message that names it starts a ready plan. */
    revision: revision.optional(),
    /** Makes the message a comment on this step. */
    step: z.string().optional(),
    /** The open question that the message answers. With none, it answers the oldest. */
    request: z.string().optional(),
    /** In Plan mode: start the plan as soon as it is published. Nobody sees it, so it grants nothing. */
    apply: z.boolean().optional(),
    parallel: runParameters.parallel,
    /** Has the model make the session's first plan from this document. `text` may then be empty. */
    from: z.object({ text, path: z.string().min(1).optional(), asDocument: z.boolean().optional() }).optional(),
  }),
  z.object({ type: z.literal("mode"), mode: modeSchema }),
  z.object({ type: z.literal("model"), model: z.string().min(1) }),
  /** Holds in every mode, from the next run on. */
  z.object({ type: z.literal("effort"), effort: z.enum(EFFORTS) }),
  z.object({ type: z.literal("rename"), title: z.string().trim().min(1).max(200) }),
  /** Gives the session a plan. `revision` is that of the plan which it replaces, if there is one. */
  z.object({ type: z.literal("import"), plan: planSchema, revision: revision.optional() }),
  z.object({ type: z.literal("edit"), revision, edits: z.array(editSchema) }),
  z.object({ type: z.literal("delete_plan"), revision }),
  /** Makes a new revision with the content of revision `to`. `revision` is that of the present plan, if there is one. */
  z.object({ type: z.literal("restore"), to: revision, revision: revision.optional() }),
  /** Starts the plan, or goes on with a stopped one. While it runs, this only changes `until` and `phase`. */
  z.object({ type: z.literal("start"), revision, ...runParameters }),
  /** Goes on after any stop, and retries failed steps. It never starts a plan and never approves. */
  z.object({ type: z.literal("resume"), ...runParameters }),
  /** Whether finished steps are ticked in the file that the plan came from. The session keeps it. */
  z.object({ type: z.literal("tick"), on: z.boolean() }),
  /** Stops after the current action. */
  z.object({ type: z.literal("pause") }),
  /** Stops at once. */
  z.object({ type: z.literal("interrupt") }),
  /** Does a step again: one that failed, or that is completed and not verified. */
  z.object({ type: z.literal("retry"), step: z.string() }),
  z.object({ type: z.literal("skip"), step: z.string() }),
  z.object({
    type: z.literal("answer"),
    request: z.string(),
    approved: z.boolean(),
    always: z.boolean().optional(),
    text: text.optional(),
  }),
  /** Lifts the limit that has this glob or command prefix, from the session and from its plan. */
  z.object({ type: z.literal("lift"), limit: z.string().trim().min(1) }),
  /** Runs finished steps' checks on the tree as it is. With `outdated`, only where a step's mark may no longer be right. */
  z.object({ type: z.literal("verify"), outdated: z.boolean().optional() }),
  /** Accepts a step's changed tests. With no step: all that are not accepted yet. */
  z.object({ type: z.literal("accept_tests"), step: z.string().optional() }),
  /** With no step: the latest work that is not yet undone. */
  z.object({ type: z.literal("undo"), step: z.string().optional() }),
  /** Reverses an undo. With no step: the latest one. */
  z.object({ type: z.literal("redo"), step: z.string().optional() }),
]);

export const REQUIREMENTS = ["none", "verified", "proved"] as const;

/** The least that a step must be. Anything less is a failed try. */
export type Requirement = (typeof REQUIREMENTS)[number];
export type Command = z.infer<typeof commandSchema>;
export type Attachment = z.infer<typeof attachmentSchema>;

/** Limits that come with a caller rather than a plan, such as those of `--only` and `--never`. */
export type GivenLimits = Omit<z.infer<typeof limitsSchema>, "outside">;
