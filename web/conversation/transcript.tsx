import { Fragment, memo, type ReactNode, useEffect, useMemo } from "react";
import type { TranscriptItem } from "../../src/present/transcript.ts";
import { t } from "../i18n/index.ts";
import { Reverse } from "../review/reverse.tsx";
import type { SessionData } from "../state/session-data.ts";
import { IconButton } from "../ui/button.tsx";
import { ArrowDownIcon } from "../ui/icons.ts";
import { Activity } from "./activity.tsx";
import { Entry, isWorthShowing } from "./entry.tsx";
import { RequestCard } from "./request-card.tsx";
import { type Reversals, reversalsOf } from "./reversals.ts";
import { useScroll } from "./use-scroll.ts";

/** Few enough to draw within a frame. */
const BATCH_SIZE = 16;

export function Transcript({ data }: { data: SessionData }): ReactNode {
  const { view } = data;
  const items = useMemo(() => data.items.filter(isWorthShowing), [data.items]);
  const batches = useMemo(() => inBatches(items), [items]);
  const { scroller, first, following, toEnd } = useScroll(batches.length);
  const reversals = useMemo(() => (view.running ? {} : reversalsOf(items)), [view.running, items]);
  const lastMessage = items.findLast((item) => item.kind === "user")?.key;
  // biome-ignore lint/correctness/useExhaustiveDependencies: whoever sends a message wants to see the answer
  useEffect(toEnd, [lastMessage]);

  return (
    <div className="transcript">
      <div ref={scroller} className="scroller" role="log" aria-label={t.conversation.label} tabIndex={0}>
        <div className="column entries">
          {batches.slice(first).map((batch) => (
            <Batch key={batch.start} items={batch.items} {...reversals} />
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

interface BatchProps extends Reversals {
  items: TranscriptItem[];
}

/** React and the browser both skip a batch as a whole, so a frame costs the same however many have been drawn. */
const Batch = memo(
  ({ items, undo, redo }: BatchProps): ReactNode => (
    <div className="batch">
      {items.map((item) => (
        <Fragment key={item.key}>
          <Entry item={item} />
          {(item === undo || item === redo) && (
            <div className="reversal">
              <Reverse type={item === undo ? "undo" : "redo"} />
            </div>
          )}
        </Fragment>
      ))}
    </div>
  ),
  (was, now) =>
    was.undo === now.undo &&
    was.redo === now.redo &&
    was.items.length === now.items.length &&
    was.items.every((item, index) => item === now.items[index]),
);

function inBatches(items: TranscriptItem[]): { start: number; items: TranscriptItem[] }[] {
  const starts = Array.from({ length: Math.ceil(items.length / BATCH_SIZE) }, (_, index) => index * BATCH_SIZE);
  return starts.map((start) => ({ start, items: items.slice(start, start + BATCH_SIZE) }));
}
