import { memo, type ReactNode, useEffect, useMemo } from "react";
import type { TranscriptItem } from "../../src/present/transcript.ts";
import type { SessionView } from "../../src/session/view.ts";
import { t } from "../i18n/index.ts";
import type { SessionData } from "../state/session-data.ts";
import { IconButton } from "../ui/button.tsx";
import { ArrowDownIcon } from "../ui/icons.ts";
import { Activity } from "./activity.tsx";
import { Entry, isWorthShowing } from "./entry.tsx";
import { RequestCard } from "./request-card.tsx";
import { useScroll } from "./use-scroll.ts";

/** Few enough to draw within a frame. */
const BATCH_SIZE = 16;

export function Transcript({ data }: { data: SessionData }): ReactNode {
  const { view } = data;
  const items = useMemo(() => data.items.filter(isWorthShowing), [data.items]);
  const batches = useMemo(() => inBatches(items), [items]);
  const { scroller, first, following, toEnd } = useScroll(batches.length);
  const reversible = view.running ? undefined : lastReversible(items, view);
  const lastMessage = items.findLast((item) => item.kind === "user")?.key;
  // biome-ignore lint/correctness/useExhaustiveDependencies: whoever sends a message wants to see the answer
  useEffect(toEnd, [lastMessage]);

  return (
    <div className="transcript">
      <div ref={scroller} className="scroller" role="log" aria-label={t.conversation.label} tabIndex={0}>
        <div className="column entries">
          {batches.slice(first).map((batch) => (
            <Batch key={batch.start} items={batch.items} reversible={reversible} />
          ))}
          <Activity data={data} />
          {view.requests.map((request) => (
            <RequestCard key={request.id} request={request} />
          ))}
        </div>
      </div>
      {!following && (
        <IconButton className="to-end" look="plain" icon={ArrowDownIcon} label={t.conversation.toEnd} onClick={toEnd} />
      )}
    </div>
  );
}

interface BatchProps {
  items: TranscriptItem[];
  reversible: TranscriptItem | undefined;
}

/** React and the browser both skip a batch as a whole, so a frame costs the same however many have been drawn. */
const Batch = memo(
  ({ items, reversible }: BatchProps): ReactNode => (
    <div className="batch">
      {items.map((item) => (
        <Entry key={item.key} item={item} reversible={item === reversible} />
      ))}
    </div>
  ),
  (was, now) =>
    was.reversible === now.reversible &&
    was.items.length === now.items.length &&
    was.items.every((item, index) => item === now.items[index]),
);

function inBatches(items: TranscriptItem[]): { start: number; items: TranscriptItem[] }[] {
  const starts = Array.from({ length: Math.ceil(items.length / BATCH_SIZE) }, (_, index) => index * BATCH_SIZE);
  return starts.map((start) => ({ start, items: items.slice(start, start + BATCH_SIZE) }));
}

/** The entry that offers Undo or Redo. Steps have their Undo in the plan. */
function lastReversible(items: TranscriptItem[], view: SessionView): TranscriptItem | undefined {
  const last = items.findLast(
    (item) => item.kind === "milestone" && ["record", "undone", "redone"].includes(item.event.type),
  );
  if (last?.kind !== "milestone") return undefined;
  if (last.event.type === "undone") return last;
  const record = view.records.at(-1);
  return record && !record.step && record.files.length > 0 ? last : undefined;
}
