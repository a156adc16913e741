import type { AgentEvent, AgentEventOf, Answer, Call, ChangedFile, UserRequest } from "../session/events.ts";
import type { RecordChanged } from "./proof.ts";

/** Events that a face draws as they are. A `run_started` is one only where the run is `verifying`. */
export type Milestone = AgentEventOf<
  | "mode"
  | "run_started"
  | "run_ended"
  | "plan"
  | "plan_started"
  | "plan_deleted"
  | "step_started"
  | "step_reset"
  | "record"
  | "record_changed"
  | "try_failed"
  | "undone"
  | "redone"
  | "rule"
  | "notice"
>;

/** One item of the conversation. `key` is unique and stable; an item that changes is replaced, never mutated. */
export type TranscriptItem = { key: string; step?: string } & (
  | { kind: "user"; seq: number; text: string; attachments: string[] }
  | { kind: "reply"; text: string; streaming: boolean; stopped?: boolean }
  | { kind: "thought"; text: string; streaming: boolean }
  | {
      kind: "call";
      call: Call;
      progress?: string;
      next_moves?: string[];
      status: "queued" | "running" | "ok" | "failed";
      output?: string;
      diff?: string;
      files?: ChangedFile[];
    }
  | { kind: "check"; check: string; status: "running" | "passed" | "failed" | "interrupted"; output?: string }
  /** A request that is closed and has no `answer` was withdrawn. */
  | { kind: "request"; request: UserRequest; open: boolean; answer?: Answer }
  /** Changes of records that come in a row are one item, and `changes` has them all. */
  | { kind: "milestone"; event: Milestone; changes?: RecordChanged[] }
);

type Item<Kind> = Extract<TranscriptItem, { kind: Kind }>;

/** The conversation after more events. Give it events in batches: each call copies the list once. */
export function foldTranscript(items: readonly TranscriptItem[], events: Iterable<AgentEvent>): TranscriptItem[] {
  const next = [...items];
  for (const event of events) add(next, event);
  return next;
}

function add(items: TranscriptItem[], event: AgentEvent): void {
  switch (event.type) {
    case "text":
      addText(items, event);
      break;
    case "thought":
      addThought(items, event);
      break;
    case "message":
      items.push({
        key: `${event.seq}`,
        kind: "user",
        seq: event.seq,
        text: event.text,
        attachments: event.attachments,
        step: event.step,
      });
      break;
    case "move":
      addMove(items, event);
      break;
    case "call_started":
      update<"call">(items, `call ${event.call}`, { status: "running" });
      break;
    case "call_ended": {
      const { ok, output, diff, files } = event;
      update<"call">(items, `call ${event.call}`, { status: ok ? "ok" : "failed", output, diff, files });
      break;
    }
    case "check_started":
      items.push({ key: `${event.seq}`, kind: "check", check: event.check, status: "running", step: event.step });
      break;
    case "check_ended": {
      const started = items.findLast((item) => item.kind === "check" && item.step === event.step);
      if (started)
        update<"check">(items, started.key, { status: event.passed ? "passed" : "failed", output: event.output });
      break;
    }
    case "request": {
      const { request } = event;
      items.push({ key: `request ${request.id}`, kind: "request", request, open: true, step: request.step });
      break;
    }
    case "answer":
      update<"request">(items, `request ${event.request}`, { open: false, answer: event.answer });
      break;
    case "run_started":
      if (event.verifying) items.push({ key: `${event.seq}`, kind: "milestone", event });
      break;
    case "extra_check":
      addVerification(items, event);
      break;
    case "record_changed":
      addChange(items, event);
      break;
    case "title":
    case "usage_unreported":
    case "model":
    case "effort":
    case "status":
      break;
    default:
      if (event.type === "run_ended") settle(items);
      items.push({ key: `${event.seq}`, kind: "milestone", event });
  }
}

function update<Kind>(items: TranscriptItem[], key: string, change: Partial<Item<Kind>>): void {
  const index = items.findLastIndex((item) => item.key === key);
  const item = items[index];
  if (item) items[index] = { ...item, ...change };
}

/** Extra runs show only where they are all that a run does. A check's second run takes the place of its first. */
function addVerification(items: TranscriptItem[], { check, passed, output }: AgentEventOf<"extra_check">): void {
  const start = items.findLast(
    (item) => item.kind === "milestone" && ["run_started", "run_ended", "step_started"].includes(item.event.type),
  );
  if (start?.kind !== "milestone" || start.event.type !== "run_started") return;
  const item: Item<"check"> = {
    key: `${start.key} ${check}`,
    kind: "check",
    check,
    status: passed ? "passed" : "failed",
    output,
  };
  const index = items.findLastIndex(({ key }) => key === item.key || key === start.key);
  if (items[index] === start) items.push(item);
  else items[index] = item;
}

function addChange(items: TranscriptItem[], event: RecordChanged): void {
  const last = items.at(-1);
  if (last?.kind === "milestone" && last.changes)
    items[items.length - 1] = { ...last, changes: [...last.changes, event] };
  else items.push({ key: `${event.seq}`, kind: "milestone", event, changes: [event] });
}

/** Text streams only near the end, so the search for it is short. */
const STREAM_REACH = 200;

/** Whether the item is text that is still coming, and has not been stored. */
export function isStreaming(item: TranscriptItem | undefined): item is Item<"reply" | "thought"> & { streaming: true } {
  return (item?.kind === "reply" || item?.kind === "thought") && item.streaming;
}

function takeStream(
  items: TranscriptItem[],
  kind: "reply" | "thought",
  step: string | undefined,
): Item<"reply" | "thought"> | undefined {
  for (let index = items.length - 1; index >= Math.max(0, items.length - STREAM_REACH); index--) {
    const item = items[index];
    if (!isStreaming(item) || item.kind !== kind || item.step !== step) continue;
    items.splice(index, 1);
    return item;
  }
  return undefined;
}

function addThought(items: TranscriptItem[], { text, step, restart }: AgentEventOf<"thought">): void {
  const before = takeStream(items, "thought", step);
  const whole = restart ? text : (before?.text ?? "") + text;
  const key = before?.key ?? `thought ${items.length} ${step ?? ""}`;
  if (whole) items.push({ key, kind: "thought", text: whole, streaming: true, step });
}

function addText(items: TranscriptItem[], { text, step, restart }: AgentEventOf<"text">): void {
  const before = takeStream(items, "reply", step)?.text ?? "";
  const whole = restart ? text : before + text;
  if (whole) items.push({ key: `stream ${step ?? ""}`, kind: "reply", text: whole, streaming: true, step });
}

function addMove(
  items: TranscriptItem[],
  { seq, text, thoughts, calls, progress, next_moves, step, stopped }: AgentEventOf<"move">,
): void {
  takeStream(items, "reply", step);
  // The key stays, so that thoughts which the user has unfolded stay so.
  const key = takeStream(items, "thought", step)?.key ?? `${seq} thoughts`;
  if (thoughts) items.push({ key, kind: "thought", text: thoughts, streaming: false, step });
  if (text.trim()) items.push({ key: `${seq}`, kind: "reply", text, streaming: false, step, stopped });
  for (const [index, call] of calls.entries()) {
    items.push({
      key: `call ${call.id}`,
      kind: "call",
      call,
      status: "queued",
      step,
      ...(index === 0 && { progress, next_moves }),
    });
  }
}

/** When a run ends, text that was never stored is dropped, and a running check is no longer shown as running. */
function settle(items: TranscriptItem[]): void {
  for (let index = items.length - 1; index >= 0; index--) {
    const item = items[index];
    if (item?.kind === "milestone" && item.event.type === "run_ended") return;
    if (isStreaming(item)) items.splice(index, 1);
    if (item?.kind === "check" && item.status === "running") items[index] = { ...item, status: "interrupted" };
  }
}
