import { memo, type ReactNode, useCallback } from "react";
import { gistOfThoughts } from "../../src/present/thoughts.ts";
import type { TranscriptItem } from "../../src/present/transcript.ts";
import { visibleLine } from "../../src/text/display.ts";
import { t } from "../i18n/index.ts";
import { useSession } from "../state/session.ts";
import { AttachmentButton } from "../ui/attachment.tsx";
import { Fold } from "../ui/fold.tsx";
import { CommentIcon, ThoughtIcon } from "../ui/icons.ts";
import { Markdown } from "../ui/markdown.tsx";
import { CallEntry, CheckEntry } from "./call-entry.tsx";
import { MilestoneEntry, RecordChanges } from "./milestone-entry.tsx";
import { AnsweredRequest } from "./request-card.tsx";
import { ParallelStepTag, useStepName } from "./step-names.tsx";

/** Calls of these tools leave an entry of their own, so they show only when they fail. */
const TOOLS_WITH_ENTRIES = ["update_plan", "finish", "ask_user", "remember"];

export function isWorthShowing(item: TranscriptItem, index: number, all: TranscriptItem[]): boolean {
  if (item.kind === "call") return item.status === "failed" || !TOOLS_WITH_ENTRIES.includes(item.call.tool);
  // Open requests are drawn last, where they cannot scroll out of sight.
  if (item.kind === "request") return !item.open;
  if (item.kind !== "milestone") return true;
  const { event } = item;
  if (event.type !== "run_ended") return event.type !== "mode";
  if (event.outcome === "failed") return !isFailedRecord(all[index - 1]);
  return event.outcome === "paused" || event.outcome === "interrupted";
}

/** A failed record already says why the run failed, so the run's end is not shown after one. */
function isFailedRecord(item: TranscriptItem | undefined): boolean {
  return item?.kind === "milestone" && item.event.type === "record" && item.event.record.outcome === "failed";
}

export const Entry = memo(function Entry({ item }: { item: TranscriptItem }): ReactNode {
  switch (item.kind) {
    case "user":
      return <UserMessage item={item} />;
    case "reply":
      return (
        <div className="reply" aria-busy={item.streaming}>
          <ParallelStepTag step={item.step} />
          <Markdown text={item.text} />
          {item.stopped && <p className="hint">{t.events.replyStopped}</p>}
        </div>
      );
    case "thought":
      return <Thoughts item={item} />;
    case "call":
      return <CallEntry item={item} />;
    case "check":
      return <CheckEntry item={item} />;
    case "request":
      return <AnsweredRequest request={item.request} answer={item.answer} />;
    case "milestone":
      if (item.changes) return <RecordChanges changes={item.changes} />;
      return <MilestoneEntry event={item.event} />;
  }
});

function Thoughts({ item }: { item: Extract<TranscriptItem, { kind: "thought" }> }): ReactNode {
  const summary = (
    <>
      <ThoughtIcon />
      <ParallelStepTag step={item.step} />
      <span className="call-label">{t.events.thoughts}</span>
      <span className="one-line">{gistOfThoughts(item.text)}</span>
    </>
  );
  return (
    <Fold className="call thoughts" summary={summary}>
      <Markdown text={item.text} />
    </Fold>
  );
}

function UserMessage({ item }: { item: Extract<TranscriptItem, { kind: "user" }> }): ReactNode {
  const step = useStepName(item.step);
  return (
    <div className="message">
      {step && (
        <p className="message-about">
          <CommentIcon />
          <span className="one-line">
            {t.step.numbered(step.number)} · {visibleLine(step.title)}
          </span>
        </p>
      )}
      {item.text && (
        <p className="as-typed" dir="auto">
          {item.text}
        </p>
      )}
      {item.attachments.length > 0 && (
        <ul className="attachments" aria-label={t.composer.attached}>
          {item.attachments.map((name, index) => (
            // biome-ignore lint/suspicious/noArrayIndexKey: names repeat, and the list never changes
            <SentAttachment key={index} name={name} seq={item.seq} index={index} />
          ))}
        </ul>
      )}
    </div>
  );
}

function SentAttachment({ name, seq, index }: { name: string; seq: number; index: number }): ReactNode {
  const { api, id } = useSession();
  const load = useCallback(() => api.attachment(id, seq, index), [api, id, seq, index]);
  return (
    <li>
      <AttachmentButton name={name} load={load} />
    </li>
  );
}
