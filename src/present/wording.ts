import { formatChanges, formatChangesInFull } from "../plan/diff.ts";
import { isFinished, type Plan, type PlanStatus, type Step, type StepStatus } from "../plan/plan.ts";
import { stepNumber } from "../plan/steps.ts";
import { describeCommit } from "../session/commits.ts";
import type {
  AgentEventOf,
  Call,
  ChangedFile,
  EarlierStep,
  Mode,
  Outcome,
  Rule,
  StepRecord,
} from "../session/events.ts";
import { exactList, exactText, visibleLine } from "../text/display.ts";
import { count, headline } from "../text/text.ts";
import { describeChangedTests, describeChanges, describeMarks, describeStanding, FLAKY, VERIFYING } from "./proof.ts";
import type { Wording } from "./tone.ts";
import type { Milestone } from "./transcript.ts";

export const MODES: Record<Mode, { name: string; description: string }> = {
  chat: { name: "Chat", description: "Answers, with no tools" },
  plan: { name: "Plan", description: "Reads and plans, and changes nothing" },
  agent: { name: "Agent", description: "Changes files and runs commands" },
};

export const STEP_MARKS: Record<StepStatus, string> = {
  pending: "○",
  in_progress: "▸",
  completed: "✓",
  failed: "✗",
  skipped: "–",
};

const PLAN_STATUSES: Record<PlanStatus, string> = {
  ready: "Ready",
  in_progress: "In progress",
  stopped: "Stopped",
  completed: "Completed",
};

const OUTCOMES: Record<Outcome, Omit<Wording, "details"> | undefined> = {
  completed: undefined,
  planned: undefined,
  failed: { tone: "bad", text: "Failed." },
  // Nothing is said: the reply or the request that the run waits on is already the last thing shown.
  waiting: undefined,
  paused: { tone: "warning", text: "Paused." },
  interrupted: { tone: "warning", text: "Interrupted." },
};

/** Whether the call's success shows as a plan, a record, a question or a rule, so that only its failure needs drawing. */
export function isShownOtherwise({ tool }: Call): boolean {
  return ["update_plan", "finish", "ask_user", "remember"].includes(tool);
}

/** "Stopped · 2 of 5 · 2 verified, 1 proved". */
export function describeProgress(plan: Plan): string {
  const { status, steps } = plan;
  const marks = steps.some((step) => step.status === "completed") ? ` · ${describeMarks(steps)}` : "";
  return `${PLAN_STATUSES[status]} · ${steps.filter(isFinished).length} of ${steps.length}${marks}`;
}

/** "modified src/a.ts", one file a line. */
export function describeFiles(files: ChangedFile[]): string[] {
  return files.map(({ change, path }) => `${change} ${exactText(path)}`);
}

/** A step's files and its check, exactly as they are. */
export function describeFields({ files, check, once, optional }: Step): string[] {
  return [
    ...(files?.length ? [`files: ${exactList(files)}`] : []),
    ...(check ? [`check: ${exactText(check)}`] : []),
    ...(once ? ["once: its check is not run again after later steps"] : []),
    ...(optional ? ["optional: it runs unless it is skipped"] : []),
  ];
}

/** Stands by the choices, where the screen cannot hold all of a request. */
export const SCROLL_UP = "This is longer than the screen. Scroll up to read all of it.";

export function describeRule({ text, about }: Rule): string {
  return about ? `${text} (about ${about})` : text;
}

/** Which model ended the work, where the session has two: one line, or none. */
export function describeModel({ model, fallbackFrom }: StepRecord): string[] {
  if (!model) return [];
  return [visibleLine(`by ${model}${fallbackFrom ? `, which took over from ${fallbackFrom}` : ""}`)];
}

function describeRecord(record: StepRecord, plan: Plan | undefined): Wording {
  const subject = record.step ? `Step ${stepNumber(plan, record.step)}` : "Task";
  const details = [
    ...(record.summary ? [record.summary] : []),
    ...[describeChangedTests(record) ?? []].flat(),
    ...(record.flaky ? [`flaky: ${FLAKY}`] : []),
    ...describeFiles(record.files),
    ...describeModel(record),
    ...describeCommit(record),
    ...record.outside.map((command) => `ran outside the sandbox: ${exactText(command)}`),
  ];
  switch (record.outcome) {
    case "completed":
      return {
        tone: record.check && !record.verified ? "warning" : "good",
        text: `${subject} completed${record.step || record.check || record.unverified ? `, ${describeStanding(record)}` : ""}`,
        details,
      };
    case "failed":
      return { tone: "bad", text: `${subject} failed`, details };
    case "skipped":
      return { tone: "plain", text: `${subject} skipped`, details };
  }
}

function nameReversed({ step, earlier }: AgentEventOf<"undone" | "redone">, plan: Plan | undefined): string {
  if (earlier) return nameEarlierStep(earlier);
  return step ? `step ${stepNumber(plan, step)}` : "the last change";
}

export function nameEarlierStep({ plan, number, title }: EarlierStep): string {
  return `step ${number} of plan ${plan}: ${visibleLine(title)}`;
}

/** What to say about a milestone, given the plan that numbers its steps; `undefined` where nothing needs saying. */
export function describeMilestone(event: Milestone, plan: Plan | undefined): Wording | undefined {
  switch (event.type) {
    case "mode":
    case "plan_started":
      return undefined;
    case "run_started":
      return event.verifying ? plain(VERIFYING) : undefined;
    case "run_ended": {
      const outcome = OUTCOMES[event.outcome];
      return outcome && { tone: outcome.tone, text: event.reason ?? outcome.text, details: [] };
    }
    case "plan":
      return describeRevision(event);
    case "plan_deleted":
      return plain("Deleted the plan");
    case "step_started": {
      const title = plan?.steps.find((step) => step.id === event.step)?.title;
      return plain(`Step ${stepNumber(plan, event.step)}${title ? `: ${title}` : ""}`);
    }
    case "step_reset":
      return plain(`Step ${stepNumber(plan, event.step)} is pending again: ${event.why}`);
    case "record":
      return describeRecord(event.record, plan);
    case "record_changed":
      return describeChanges([event], plan)[0];
    case "try_failed":
      return { tone: "bad", text: `${SENT_BACK} ${visibleLine(event.reason)}`, details: [] };
    case "undone":
      return plain(`Undid ${nameReversed(event, plan)}`, [
        ...describeFiles(event.files),
        ...event.outside.map((command) => `not reversed, since it ran outside the sandbox: ${exactText(command)}`),
      ]);
    case "redone":
      return plain(`Restored ${nameReversed(event, plan)}`, describeFiles(event.files));
    case "rule":
      return plain(`New rule: ${describeRule(event.rule)}`);
    case "notice":
      return { tone: event.level === "warning" ? "warning" : "plain", text: event.text, details: [] };
  }
}

export const SENT_BACK = "Sent back to the agent.";
export const REPLY_STOPPED = "(stopped before the end)";

/** A revision in one line, for a list to choose from. */
export function summarizeRevision({ plan, fresh, by, reason, changes, restored }: AgentEventOf<"plan">): string {
  const changed = reason ?? formatChanges(changes).join("; ");
  const what = restored ? `restored revision ${restored}` : fresh ? plan.title || "a new plan" : changed;
  return `${count(plan.steps.length, "step")}, by ${by === "user" ? "you" : "the agent"}: ${headline(what, 100)}`;
}

function describeRevision({ plan, fresh, by, reason, changes, restored }: AgentEventOf<"plan">): Wording {
  if (restored) return plain(`Restored revision ${restored} as revision ${plan.revision}`, formatChanges(changes));
  if (fresh) return plain(`Plan: ${plan.title} (${count(plan.steps.length, "step")})`);
  const what = by === "user" ? "You edited the plan" : reason ? "Amended the plan" : "Revised the plan";
  // Of a plan that the model has revised before its start, these lines are all that the user gets to read.
  const details = by === "model" && !reason ? formatChangesInFull(changes) : formatChanges(changes);
  return plain(`${what} (revision ${plan.revision})${reason ? `: ${visibleLine(reason)}` : ""}`, details);
}

function plain(text: string, details: string[] = []): Wording {
  return { tone: "plain", text, details };
}
