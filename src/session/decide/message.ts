import { findStep } from "../../plan/steps.ts";
import { WaymarkError } from "../../text/errors.ts";
import { say } from "../../text/messages/index.ts";
import { headline } from "../../text/text.ts";
import type { Command } from "../commands.ts";
import type { Mode } from "../events.ts";
import type { NewEvent } from "../log.ts";
import { notice } from "../notice.ts";
import type { SessionState } from "../state.ts";
import type { CommandContext } from "./context.ts";
import { isGoAhead } from "./go-ahead.ts";
import { switchMode } from "./mode.ts";
import { decideFrom } from "./origin.ts";
import { decideStart, requirePlan, wake } from "./plan.ts";
import { retry } from "./revise.ts";

type MessageCommand = Extract<Command, { type: "message" }>;

const NOT_AN_APPROVAL = say("not_an_approval");

export function decideMessage(state: SessionState, command: MessageCommand, given: CommandContext): NewEvent[] {
  const { text, attachments = [] } = command;
  if (!text.trim() && attachments.length === 0) throw new WaymarkError("invalid", say("message_empty"));
  const { view } = state;
  // A comment on a step asks for a revision; it must not set a plan going.
  const mode = command.step !== undefined && !view.running ? "plan" : (command.mode ?? view.mode);
  const step = command.step === undefined ? undefined : findStep(requirePlan(state), command.step).id;
  const requests = mode === view.mode ? view.requests : [];
  const question = requests.find(({ id, kind }) => kind === "question" && id === (command.request ?? id));
  if (command.request !== undefined && !question) throw new WaymarkError("not_found", say("request_closed"));
  const title = given.authored?.title || headline(text, 80) || (attachments[0]?.name ?? "");
  const warnings = (given.warnings ?? []).map((warning): NewEvent => notice("warning", warning));

  if (question && !given.authored && step === undefined) {
    const answer: NewEvent = { type: "answer", request: question.id, answer: { approved: true, text } };
    return [
      answer,
      ...(attachments.length > 0 ? [message({ ...command, text: "" }, given)] : []),
      ...warnings,
      wake(state, {}, given),
    ];
  }
  return [
    ...(given.authored ? decideFrom(state, given.authored) : []),
    ...(view.title ? [] : [{ type: "title" as const, title }]),
    ...enter(state, mode, command.revision),
    message({ ...command, step }, given),
    ...warnings,
    ...(requests.length > 0 ? [notice("info", NOT_AN_APPROVAL)] : []),
    ...(mode === "plan" && wantsToStart(state, text) ? explainStart(state) : []),
    wake(state, { parallel: command.parallel, apply: command.apply }, given),
  ];
}

/** In Agent mode a message starts a ready plan, and goes on with a stopped one. */
function enter(state: SessionState, mode: Mode, revision: number | undefined): NewEvent[] {
  const status = state.view.plan?.status;
  if (mode === "agent" && status === "ready") return decideStart(state, revision);
  return [...switchMode(state, mode), ...(mode === "agent" && status === "stopped" ? retry(state) : [])];
}

function message({ text, step, attachments = [] }: MessageCommand, { seen = {}, meaning }: CommandContext): NewEvent {
  return {
    type: "message",
    text,
    step,
    attachments: attachments.map(({ name }) => name),
    inner: { attached: attachments, seen, meaning },
  };
}

function wantsToStart({ view }: SessionState, text: string): boolean {
  return view.plan !== undefined && view.plan.status !== "completed" && isGoAhead(text);
}

/** Says how a plan is started. The model gets the message only if it may answer something that the model asked. */
function explainStart({ dialogue, turnOpen, view }: SessionState): NewEvent[] {
  const mayBeAnswer = turnOpen || dialogue.at(-1)?.role === "assistant";
  return [
    notice("info", say(view.plan?.status === "ready" ? "how_to_start" : "how_to_resume")),
    ...(mayBeAnswer ? [] : [{ type: "turn_ended" as const, outcome: "planned" as const, final: true }]),
  ];
}
