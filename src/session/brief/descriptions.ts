import { formatChanges } from "../../plan/diff.ts";
import { formatStep } from "../../plan/file/format.ts";
import type { Plan, PlanChange } from "../../plan/plan.ts";
import { changedFiles } from "../changes.ts";
import type { Attachment } from "../commands.ts";
import type { ChangedFile, StepRecord } from "../events.ts";
import type { Image } from "../message.ts";
import { type Attempt, type Lane, MAIN, type SessionState, workOf } from "../state.ts";

// The pieces of text from which the brief, and the messages that keep it up to date, are made.

const MOST_FILES = 50;

export function withAttachments(text: string, attachments: Attachment[] = []): string {
  const blocks = attachments.map((attachment) =>
    attachment.kind === "text"
      ? `<attachment name=${JSON.stringify(attachment.name)}>\n${attachment.text}\n</attachment>`
      : `[Attached image: ${attachment.name}]`,
  );
  return [text, ...blocks].join("\n\n");
}

export function imagesOf(attachments: Attachment[] = []): Image[] {
  return attachments.flatMap((item) =>
    item.kind === "image" ? [{ name: item.name, mediaType: item.mediaType, data: item.data }] : [],
  );
}

function listFiles(files: ChangedFile[]): string {
  const shown = files.slice(0, MOST_FILES).map(({ path, change }) => `${path} (${change})`);
  return [...shown, ...(files.length > MOST_FILES ? [`and ${files.length - MOST_FILES} more`] : [])].join(", ");
}

export function describeRecord(record: StepRecord, { output }: { output: boolean }): string {
  const { step, outcome, summary, files, outside, check } = record;
  const proof = record.verified ? "verified" : ["not verified", record.unverified].filter(Boolean).join(": ");
  const verdict = outcome === "completed" ? `completed, ${proof}` : outcome;
  return [
    `Record of ${step ? `step ${step}` : "the last task"} (${verdict}): ${summary}`,
    files.length > 0 && `Files: ${listFiles(files)}`,
    outside.length > 0 && `Ran outside the sandbox: ${outside.join("; ")}`,
    check && `Check \`${check.check}\` ${check.passed ? "passed" : "failed"}.`,
    output && record.output && `<output>\n${record.output}\n</output>`,
  ]
    .filter(Boolean)
    .join("\n");
}

export function describeCheckFailure({ failure, rejection, tries, presumedAt }: Attempt): string {
  const when = presumedAt === undefined ? `try ${tries}` : "run without your finish";
  if (rejection) {
    const output = rejection.output && `<check-output>\n${rejection.output}\n</check-output>`;
    return [`The step is not complete (${when}). ${rejection.reason}`, output, rejection.advice]
      .filter(Boolean)
      .join("\n");
  }
  if (!failure) return "";
  return [
    `The check \`${failure.check}\` failed (${when}), so the step is not complete.`,
    `<check-output>\n${failure.output}\n</check-output>`,
    "Fix the cause and call finish again. If the check itself is wrong, amend it with update_plan. If it contradicts the task, finish as failed and say so.",
  ].join("\n");
}

/** What the fallback model is told of the go that failed. */
export function describeFirstFailure(state: SessionState, { attempt }: Lane): string {
  const work = attempt && workOf(state, attempt);
  if (!work?.fallback) return "";
  const { why, output } = work.fallback;
  return [
    `Another model failed at this first, and its changes to files were put back. ${why}`,
    output && `What the check printed then:\n<check-output>\n${output}\n</check-output>`,
    work.outside.length > 0 && `Ran outside the sandbox, and not reversed: ${[...new Set(work.outside)].join("; ")}`,
  ]
    .filter(Boolean)
    .join("\n");
}

export function describeCurrentStep(state: SessionState, lane: Lane): string {
  const { attempt } = lane;
  const steps = state.view.plan?.steps ?? [];
  const index = steps.findIndex(({ id }) => id === attempt?.step);
  const step = steps[index];
  if (!attempt || !step) return "";
  const files = changedFiles(workOf(state, attempt)?.changes ?? []);
  const beside = steps.filter((other) => other.status === "in_progress" && other !== step);
  return [
    `Current step, ${index + 1} of ${steps.length}:`,
    formatStep(step, index + 1),
    describeFirstFailure(state, lane),
    files.length > 0 && `This step has already changed: ${listFiles(files)}`,
    lane.id !== MAIN &&
      beside.length > 0 &&
      `Running beside you, where you cannot see their work: ${beside.map(({ id, title }) => `${id} (${title})`).join(", ")}. Leave their files alone.`,
    describeCheckFailure(attempt) || "Do this step only, then call finish.",
  ]
    .filter(Boolean)
    .join("\n");
}

/** What a conversation needs in order to know the whole plan again after an edit. */
export function describeRevision(plan: Plan, changes: PlanChange[], by: "user" | "model"): string {
  const rewritten = new Set(
    changes.flatMap((change) => (change.type === "added" || change.type === "changed" ? [change.step.id] : [])),
  );
  return [
    `${by === "user" ? "The user edited the plan" : "The plan was amended"}; this is revision ${plan.revision}.`,
    ...formatChanges(changes),
    ...changes.flatMap((change) =>
      change.type === "notes" || change.type === "task" ? [`New ${change.type}: ${change.now}`] : [],
    ),
    ...plan.steps.flatMap((step, index) => (rewritten.has(step.id) ? [formatStep(step, index + 1)] : [])),
    `Order: ${plan.steps.map(({ id }) => id).join(", ")}`,
  ].join("\n");
}
