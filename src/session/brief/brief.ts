import { formatStep } from "../../plan/file/format.ts";
import { describeLimits } from "../../plan/limits/limits.ts";
import { isFinished, type Plan, type Step } from "../../plan/plan.ts";
import { clip, count, headline } from "../../text/text.ts";
import { estimateTokens } from "../../text/tokens.ts";
import { callSubject } from "../call-subject.ts";
import type { Mode, StepRecord } from "../events.ts";
import type { DialogueEntry } from "../log.ts";
import type { Image } from "../message.ts";
import { type Lane, limitsOf, type SessionState } from "../state.ts";
import {
  describeCurrentStep,
  describeFirstFailure,
  describeRecord,
  imagesOf,
  withAttachments,
} from "./descriptions.ts";
import { describeTicking, instructionForAuthored } from "./origin.ts";

/** What the brief needs from beyond the session. */
export interface Surroundings {
  project?: string;
  instructions?: string;
  skills?: string;
  rules?: string;
  /** The documents that go with the plan's file: with the text of the short ones, and by their paths alone. */
  companions?: { whole: string; paths: string };
}

export interface Brief {
  text: string;
  /** In Chat: the user's latest message, which is then not in `text`. A small model would echo the headings around it. */
  question?: string;
  images: Image[];
  tokens: number;
  shortened: boolean;
}

/** How much to keep. The task, the user's latest words, the limits and the current step are always whole. */
interface Cut {
  /** How many of the latest dialogue entries and records, and of the nearest steps, stay whole. */
  whole: number;
  /** How many stay at all, as one line each. */
  listed: number;
  /** The most characters of one output, one dialogue entry, the notes or the project's description. */
  length: number;
}

const ALL = Number.POSITIVE_INFINITY;

/** These leave every output whole, and are made to keep the brief well below the size of a restart. */
const GENTLE_CUTS: Cut[] = [
  { whole: 40, listed: ALL, length: ALL },
  { whole: 6, listed: ALL, length: ALL },
  { whole: 6, listed: 200, length: ALL },
];

/** From a cut that lists no more steps than this, the plan's companions go by their paths. */
const FEW = 20;

/** These are made only where the brief would not fit at all. */
const HARD_CUTS: Cut[] = [
  { whole: 6, listed: 200, length: ALL },
  { whole: 3, listed: FEW, length: ALL },
  ...[200_000, 60_000, 20_000, 6000, 2000, 500].map((length) => ({ whole: 1, listed: 5, length })),
];

const COMMITS = "Each step is committed to git for you once its checks pass. Do not commit, or plan a step to.";

const ROLES: Record<DialogueEntry["role"], string> = { user: "User: ", assistant: "You: ", note: "" };

/** The least shortened brief that fits; else the shortest, whose `tokens` are then above `most`. */
export function writeBrief(
  state: SessionState,
  lane: Lane,
  surroundings: Surroundings,
  room: { ideal: number; most: number },
): Brief {
  const ideal = Math.min(room.ideal, room.most);
  const whole = render(state, lane, surroundings, { whole: ALL, listed: ALL, length: ALL });
  let brief = { ...whole, shortened: false };
  if (brief.tokens <= ideal) return brief;
  for (const cut of [...GENTLE_CUTS, ...HARD_CUTS]) {
    const shorter = render(state, lane, surroundings, cut);
    if (shorter.text !== whole.text || shorter.question !== whole.question)
      brief = markedAsShortened(shorter, state.view.mode);
    if (brief.tokens <= (GENTLE_CUTS.includes(cut) ? ideal : room.most)) break;
  }
  return brief;
}

/** Chat has no tools, so there it is of no use to name `recall`. */
function markedAsShortened(brief: Omit<Brief, "shortened">, mode: Mode): Brief {
  if (mode === "chat") return { ...brief, shortened: true };
  const { images } = brief;
  const text = `Parts of this brief are shortened to fit. recall returns them whole.\n\n${brief.text}`;
  return { text, images, tokens: estimateTokens(text, images.length), shortened: true };
}

function render(state: SessionState, lane: Lane, surroundings: Surroundings, cut: Cut): Omit<Brief, "shortened"> {
  const { project, instructions, skills, rules, companions } = surroundings;
  const { plan, mode, records } = state.view;
  const task = mode === "chat" ? undefined : (state.task ?? plan?.task);
  const dialogue = state.dialogue.slice(-cut.listed);
  const asked = mode === "chat" ? unanswered(state.dialogue) : undefined;
  const question = asked && asked.text + clip(withAttachments("", asked.attachments), cut.length);
  const sections = {
    Project: project && clip(project, cut.length),
    Instructions: instructions && clip(instructions, cut.length),
    Skills: skills && clip(skills, cut.length),
    Rules: rules && clip(rules, cut.length),
    "The plan's companions": cut.listed > FEW ? companions?.whole : companions?.paths,
    "The document (kept as the plan's notes)": !plan && clip(state.origin.authored?.notes ?? "", cut.length),
    Task: task,
    Limits: [...new Set(limitsOf(state).flatMap(describeLimits))].join("\n"),
    Plan: plan && planSection(plan, lane, mode, cut),
    Records: plan && recordsSection(plan, records, cut),
    Dialogue: dialogueSection(dialogue, task, cut, asked),
    Now: nowSection(state, lane),
  };
  const text = Object.entries(sections)
    .flatMap(([heading, body]) => (body ? [`# ${heading}\n${body}`] : []))
    .join("\n\n");
  const images = dialogue.slice(-cut.whole).flatMap((entry) => imagesOf(entry.attachments));
  return { text, question, images, tokens: estimateTokens(text + (question ?? ""), images.length) };
}

/** The user's latest message, unless the model has begun to answer it. */
function unanswered(dialogue: DialogueEntry[]): DialogueEntry | undefined {
  const last = dialogue.findLast(({ role }) => role !== "note");
  return last?.role === "user" ? last : undefined;
}

function planSection(plan: Plan, lane: Lane, mode: Mode, cut: Cut): string {
  const current = plan.steps.findIndex((step) =>
    lane.attempt?.step ? step.id === lane.attempt.step : !isFinished(step),
  );
  const centre = current < 0 ? plan.steps.length : current;
  const lines = plan.steps.flatMap((step, index) => {
    const distance = Math.abs(index - centre);
    if (distance > cut.listed) return [];
    const toldUnderNow = mode === "agent" && step.id === lane.attempt?.step;
    return distance > cut.whole || toldUnderNow
      ? `${index + 1}. [${step.status}] ${step.title} (id: ${step.id})`
      : withStatus(step, index + 1);
  });
  const missing = plan.steps.length - lines.length;
  return [
    `${plan.title} (revision ${plan.revision})`,
    plan.notes && `Notes:\n${clip(plan.notes, cut.length)}`,
    "Steps:",
    ...lines,
    missing > 0 && `(${count(missing, "far-off step")} left out.)`,
  ]
    .filter(Boolean)
    .join("\n");
}

function withStatus(step: Step, number: number): string {
  return formatStep({ ...step, done: undefined }, number).replace(/\[.\]/, `[${step.status}]`);
}

/** A step that was finished elsewhere has no record, but the plan file may have brought its summary. */
function recordsSection(plan: Plan, records: StepRecord[], cut: Cut): string {
  const own = records.filter(({ step }) => step);
  const recorded = new Set(own.map(({ step }) => step));
  const brought = plan.steps.flatMap(({ id, done, status }): StepRecord[] => {
    if (!done || recorded.has(id)) return [];
    const outcome = status === "skipped" ? status : "completed";
    return [{ step: id, outcome, summary: done, files: [], outside: [], verified: false }];
  });
  return [...brought, ...own]
    .flatMap((record, index, all) => {
      const age = all.length - index;
      const output = record.output && clip(record.output, cut.length);
      if (age <= cut.whole) return describeRecord({ ...record, output }, { output: true });
      if (age > cut.listed && (!output || cut.length !== ALL)) return [];
      const summary = headline(record.summary, 100);
      return describeRecord({ ...record, summary, output, files: [], outside: [], check: undefined }, { output: true });
    })
    .join("\n\n");
}

function dialogueSection(dialogue: DialogueEntry[], task: string | undefined, cut: Cut, asked?: DialogueEntry): string {
  const isTask = (entry: DialogueEntry): boolean => entry.role === "user" && entry.text === task;
  if (dialogue.every((entry) => isTask(entry) && !entry.attachments?.length)) return "";
  const latest = dialogue.findLast(({ role }) => role === "user");
  return dialogue
    .filter((entry) => entry !== asked)
    .map((entry, index) => {
      const text = isTask(entry) ? "(the task above)" : entry.text;
      const attached = clip(withAttachments("", entry.attachments), cut.length);
      if (entry === latest) return ROLES.user + text + attached;
      const whole = dialogue.length - index <= cut.whole;
      return ROLES[entry.role] + (whole ? clip(text, cut.length) + attached : headline(text, 200));
    })
    .join("\n\n");
}

function nowSection(state: SessionState, lane: Lane): string {
  const sameMode = lane.conversation?.mode === state.view.mode;
  const actions = lane.recent.map(
    ({ call, ok, output }) => `- ${call.tool} ${callSubject(call)}${ok ? "" : `: ${headline(output, 200)}`}`,
  );
  return [
    ...lane.inbox.filter((note) => !note.inBrief).map((note) => note.text),
    sameMode && actions.length > 0 && `Your latest calls, whose results you no longer have:\n${actions.join("\n")}`,
    sameMode && lane.handover && `Your hand-over note:\n${lane.handover}`,
    state.parameters.commit && state.view.mode !== "chat" && COMMITS,
    state.view.mode === "agent" && describeTicking(state),
    state.view.mode === "agent" && !lane.attempt?.step && describeFirstFailure(state, lane),
    instruction(state, lane),
  ]
    .filter(Boolean)
    .join("\n\n");
}

function instruction(state: SessionState, lane: Lane): string {
  const { mode, plan } = state.view;
  switch (mode) {
    case "chat":
      return unanswered(state.dialogue) ? "" : "Answer the user's last message.";
    case "plan":
      return (
        instructionForAuthored(state) ??
        (plan && plan.status !== "completed"
          ? "You are in Plan mode. Answer the user's last message, and revise the plan if it calls for that."
          : "You are in Plan mode. Study the task and publish a plan for it.")
      );
    case "agent":
      return describeCurrentStep(state, lane) || "Do what the user last asked, then call finish.";
  }
}
