import type { PlanEntry, SessionUpdate } from "@agentclientprotocol/sdk";
import type { Plan, Step, StepStatus } from "../plan/plan.ts";
import { HeldChanges } from "../present/held-changes.ts";
import { type OutlineRow, outline, stepsAhead } from "../present/outline.ts";
import { describeChanges, standingOf } from "../present/proof.ts";
import type { Milestone } from "../present/transcript.ts";
import { describeMilestone, isShownOtherwise, REPLY_STOPPED } from "../present/wording.ts";
import type { AgentEvent, AgentEventOf, Call } from "../session/events.ts";
import { describeRequest } from "../session/requests.ts";
import type { SessionView } from "../session/view.ts";
import { exactText, visibleLine } from "../text/display.ts";
import { plainText } from "../text/text.ts";
import {
  changedTestsMarkdown,
  chunk,
  codeBlock,
  inlineText,
  paragraph,
  planMarkdown,
  textContent,
  wordingMarkdown,
} from "./content.ts";
import { permissionCall } from "./permissions.ts";
import { toolCall, toolResult } from "./tool-calls.ts";
import { usageUpdates } from "./usage.ts";

const ENTRY_STATUS: Record<StepStatus, PlanEntry["status"]> = {
  pending: "pending",
  in_progress: "in_progress",
  completed: "completed",
  failed: "pending",
  skipped: "completed",
};

/** The protocol's entries have three statuses and no ids. The rest goes in their text and in `_meta`. */
export function planUpdate(plan: Plan | undefined): SessionUpdate {
  const entries = plan ? outline(plan, stepsAhead(plan)).map(entryOf) : [];
  return { sessionUpdate: "plan", entries, _meta: { waymark: { revision: plan?.revision } } };
}

/** A phase, or a folded part of a long plan, is an entry too. */
function entryOf(row: OutlineRow): PlanEntry {
  if (row.kind !== "step") {
    const content = row.kind === "phase" ? `${row.title} (${row.summary})` : `… ${row.summary}`;
    return { content, priority: "low", status: row.finished ? "completed" : "pending" };
  }
  const { step } = row;
  return {
    content: visibleLine(step.title) + (step.optional ? " (optional)" : "") + remarkOn(step),
    priority: "medium",
    status: ENTRY_STATUS[step.status],
    _meta: { waymark: { id: step.id, status: step.status, verified: step.verified, proved: step.proved } },
  };
}

function remarkOn(step: Step): string {
  const { status } = step;
  if (status === "completed") return ` (${standingOf(step)})`;
  return status === "failed" || status === "skipped" ? ` (${status})` : "";
}

/** Turns a session's events into the conversation that an editor shows. */
export class Narrator {
  private readonly calls = new Map<string, { call: Call; shown: boolean }>();
  /** The tool call that stands for each step's running check. */
  private readonly checks = new Map<string | undefined, string>();
  private readonly permissions = new Set<string>();
  private readonly streamed = new Map<string | undefined, string>();
  /** The steps whose next move's thoughts have been sent, piece by piece. */
  private readonly thinking = new Set<string | undefined>();
  private readonly changes = new HeldChanges();
  private status = "";

  constructor(private readonly root: string) {}

  /** `view` already holds the event. */
  tell(event: AgentEvent, view: SessionView): SessionUpdate[] {
    const changes = describeChanges(this.changes.take(event, view.running), view.plan);
    return [
      ...changes.map(({ text }) => paragraph(inlineText(text))),
      ...this.updatesFor(event, view),
      ...usageUpdates(event, view),
    ];
  }

  private updatesFor(event: AgentEvent, { plan, verifying }: SessionView): SessionUpdate[] {
    switch (event.type) {
      case "message":
        return [chunk("user_message", [event.text, ...event.attachments.map((name) => `[${name}]`)].join("\n"))];
      case "text":
        return this.text(event);
      case "thought":
        this.thinking.add(event.step);
        return [chunk("agent_thought", event.restart ? `\n\n${event.text}` : event.text)];
      case "status":
        return event.checks && !verifying ? [] : this.slowWork(event);
      case "move":
        return this.move(event);
      case "call_started":
        return this.callStarted(event);
      case "call_ended":
        return this.callEnded(event);
      case "check_started":
        return this.checkStarted(event);
      case "check_ended":
        return this.endCheck(event.step, event.passed, event.output);
      case "request":
        return this.request(event);
      case "answer":
        return this.answer(event);
      case "title":
        return [{ sessionUpdate: "session_info_update", title: visibleLine(event.title) }];
      case "extra_check":
        return verifying ? [...this.checkStarted(event), ...this.endCheck(event.step, event.passed, event.output)] : [];
      case "model":
      case "effort":
      case "usage_unreported":
      case "record_changed":
        return [];
      case "run_ended":
        this.streamed.clear();
        this.thinking.clear();
        return [
          ...[...this.checks.keys()].flatMap((step) => this.endCheck(step, false, "")),
          ...milestone(event, plan),
        ];
      default:
        return milestone(event, plan);
    }
  }

  /** What has been sent cannot be taken back, so a reply that starts again gets a new paragraph. */
  private text({ text, step, restart }: AgentEventOf<"text">): SessionUpdate[] {
    const before = this.streamed.get(step) ?? "";
    this.streamed.set(step, restart ? text : before + text);
    const piece = restart && before ? `\n\n${text}` : text;
    return piece ? [chunk("agent_message", piece)] : [];
  }

  /** Throttled: a download reports many times a second, and the editor can only append. */
  private slowWork({ text, fraction }: AgentEventOf<"status">): SessionUpdate[] {
    const status = fraction === undefined ? text : `${Math.floor(fraction * 10) * 10}%`;
    if (status === this.status) return [];
    this.status = status;
    return [chunk("agent_thought", fraction === undefined ? `${text}\n\n` : `${text} (${status})\n\n`)];
  }

  private move(event: AgentEventOf<"move">): SessionUpdate[] {
    const { text, thoughts, progress, next_moves = [], calls, step, stopped } = event;
    const wereSent = this.thinking.delete(step);
    for (const call of calls) this.calls.set(call.id, { call, shown: false });
    const sent = (this.streamed.get(step) ?? "").trim();
    this.streamed.delete(step);
    const rest = text.trim().startsWith(sent) ? text.trim().slice(sent.length) : `\n\n${text}`;
    const ahead = progress && progress + (next_moves.length > 0 ? `\n\nNext: ${next_moves.join(" → ")}` : "");
    return [
      ...(thoughts && !wereSent ? [chunk("agent_thought", `${thoughts}\n\n`)] : []),
      ...(rest ? [chunk("agent_message", rest)] : []),
      ...(stopped ? [chunk("agent_message", `\n\n${REPLY_STOPPED}`)] : []),
      ...(ahead ? [chunk("agent_thought", `${wereSent ? "\n\n" : ""}${ahead}\n\n`)] : []),
    ];
  }

  private callStarted(event: AgentEventOf<"call_started">): SessionUpdate[] {
    const known = this.calls.get(event.call);
    if (!known || known.shown || isShownOtherwise(known.call)) return [];
    known.shown = true;
    return [{ sessionUpdate: "tool_call", ...toolCall(known.call, this.root) }];
  }

  private callEnded(event: AgentEventOf<"call_ended">): SessionUpdate[] {
    const { call, shown } = this.calls.get(event.call) ?? {};
    this.calls.delete(event.call);
    if (!call || (event.ok && isShownOtherwise(call))) return [];
    const result = toolResult(call, event, this.root);
    return shown
      ? [{ sessionUpdate: "tool_call_update", toolCallId: call.id, ...result }]
      : [{ sessionUpdate: "tool_call", ...toolCall(call, this.root), ...result }];
  }

  private checkStarted({ seq, step, check }: AgentEventOf<"check_started" | "extra_check">): SessionUpdate[] {
    const toolCallId = `check-${seq}`;
    this.checks.set(step, toolCallId);
    const title = visibleLine(`Check: ${exactText(check)}`);
    return [{ sessionUpdate: "tool_call", toolCallId, title, kind: "execute", status: "in_progress" }];
  }

  private endCheck(step: string | undefined, passed: boolean, output: string): SessionUpdate[] {
    const toolCallId = this.checks.get(step);
    this.checks.delete(step);
    if (!toolCallId) return [];
    const content = output.trim() ? [textContent(codeBlock(plainText(output)))] : [];
    return [{ sessionUpdate: "tool_call_update", toolCallId, status: passed ? "completed" : "failed", content }];
  }

  private request({ request }: AgentEventOf<"request">): SessionUpdate[] {
    if (request.kind === "question") {
      const { question, details } = describeRequest(request);
      return [paragraph([question, details.join("\n")].join("\n\n").trim())];
    }
    this.permissions.add(request.id);
    return [{ sessionUpdate: "tool_call", ...permissionCall(request) }];
  }

  private answer({ request, answer }: AgentEventOf<"answer">): SessionUpdate[] {
    if (!this.permissions.delete(request)) return answer?.text ? [chunk("user_message", answer.text)] : [];
    return [
      { sessionUpdate: "tool_call_update", toolCallId: request, status: answer?.approved ? "completed" : "failed" },
    ];
  }
}

function milestone(event: Milestone, plan: Plan | undefined): SessionUpdate[] {
  if (event.type === "plan" && event.fresh) return [paragraph(planMarkdown(event.plan))];
  const wording = describeMilestone(event, plan);
  if (!wording) return [];
  if (event.type === "step_started") return [paragraph(`**${inlineText(wording.text)}**`)];
  if (event.type === "try_failed")
    return [
      paragraph(
        [inlineText(wording.text), event.output?.trim() && codeBlock(plainText(event.output))]
          .filter(Boolean)
          .join("\n\n"),
      ),
    ];
  if (event.type !== "record") return [paragraph(wordingMarkdown(wording))];
  const blocks = [
    inlineText(wording.text),
    event.record.testsDiff && changedTestsMarkdown(event.record, plan),
    wording.details.map((detail) => `- ${inlineText(detail)}`).join("\n"),
    event.record.output?.replace(/^/gm, "> "),
  ];
  return [paragraph(blocks.filter(Boolean).join("\n\n"))];
}
