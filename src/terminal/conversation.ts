import type { Plan } from "../plan/plan.ts";
import { stepNumber } from "../plan/steps.ts";
import { isStreaming, type TranscriptItem } from "../present/transcript.ts";
import { count } from "../text/text.ts";
import { drawItem } from "./draw/item.ts";
import { cut, type Drawing, hang, oneLine } from "./draw/lines.ts";
import { dim } from "./draw/style.ts";

/** Every frame compares every line, so a long session keeps only its latest entries on screen. */
const MOST_ENTRIES = 600;

interface Entry {
  /** What the lines are cached under. */
  source: object;
  draw: Drawing;
  /** Whether it follows another of its kind with no blank line. */
  tight?: boolean;
}

/** The transcript, with what the terminal itself has said (help, diffs, errors) in its place. */
export class Conversation {
  private unfolded = false;
  private hidden = 0;
  private cache = new WeakMap<object, { width: number; lines: string[] }>();
  /** The terminal's own messages, keyed by how many permanent items came before them. */
  private readonly notes = new Map<number, Entry[]>();

  note(draw: Drawing, items: readonly TranscriptItem[]): void {
    const place = items.filter(lasts).length;
    this.notes.set(place, [...(this.notes.get(place) ?? []), { source: {}, draw }]);
  }

  toggleOutput(): void {
    this.unfolded = !this.unfolded;
    this.cache = new WeakMap();
  }

  draw(items: readonly TranscriptItem[], width: number): string[] {
    const entries = this.entries(items);
    // Dropping entries repaints the terminal, so it is done seldom and by half.
    if (entries.length - this.hidden > MOST_ENTRIES) this.hidden = entries.length - MOST_ENTRIES / 2;
    const lines = this.hidden > 0 ? [dim(`… ${count(this.hidden, "earlier item")} not shown`)] : [];
    let tight = false;
    for (const entry of entries.slice(this.hidden)) {
      const drawn = this.linesOf(entry, width);
      if (drawn.length === 0) continue;
      if (lines.length > 0 && !(tight && entry.tight)) lines.push("");
      for (const line of drawn) lines.push(line);
      tight = entry.tight ?? false;
    }
    return lines;
  }

  private entries(items: readonly TranscriptItem[]): Entry[] {
    const entries = [...(this.notes.get(0) ?? [])];
    const parallelSteps = new Set<string | undefined>();
    let plan: Plan | undefined;
    let place = 0;
    for (const [index, item] of items.entries()) {
      const event = item.kind === "milestone" ? item.event : undefined;
      if (event?.type === "plan") plan = event.plan;
      if (event?.type === "step_started" && event.branch) parallelSteps.add(event.step);
      if (event?.type === "record") parallelSteps.delete(event.record.step);
      if (!repeatsFailure(item, items[index - 1])) entries.push(this.entry(item, plan, parallelSteps.has(item.step)));
      if (lasts(item)) entries.push(...(this.notes.get(++place) ?? []));
    }
    return entries;
  }

  /** A parallel step's items are tagged with its number, since the lines of several steps mix. */
  private entry(item: TranscriptItem, plan: Plan | undefined, parallel: boolean): Entry {
    const draw: Drawing = (width) => {
      const tag = parallel && item.step ? dim(`[${oneLine(stepNumber(plan, item.step))}] `) : "";
      return hang(tag, width, (room) => drawItem(item, { width: room, unfolded: this.unfolded, plan }));
    };

    return { source: item, draw, tight: item.kind === "call" || item.kind === "check" || item.kind === "thought" };
  }

  private linesOf({ source, draw }: Entry, width: number): string[] {
    const cached = this.cache.get(source);
    if (cached?.width === width) return cached.lines;
    const lines = draw(width).map((line) => cut(line, width));
    this.cache.set(source, { width, lines });
    return lines;
  }
}

function lasts(item: TranscriptItem): boolean {
  return !isStreaming(item);
}

/**
 * Whether the item only repeats the one before: a run that ends on a failed step gives that step's record as its
 * reason.
 */
function repeatsFailure(item: TranscriptItem, before: TranscriptItem | undefined): boolean {
  const [runEnded, record] = [item, before].map((entry) => (entry?.kind === "milestone" ? entry.event : undefined));
  const failedRun = runEnded?.type === "run_ended" && runEnded.outcome === "failed";
  return failedRun && record?.type === "record" && record.record.outcome === "failed";
}
