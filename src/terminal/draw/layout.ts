import { describeNotRechecked, slashHints } from "../../present/proof.ts";
import { SCROLL_UP } from "../../present/wording.ts";
import type { Effort } from "../../session/effort.ts";
import type { SessionView } from "../../session/view.ts";
import type { Input } from "../input.ts";
import type { Menu } from "../menu.ts";
import { cut, oneLine, wrap } from "./lines.ts";
import { drawPanel } from "./plan.ts";
import { type Activity, drawFooter, placeholder } from "./status.ts";
import { dim, MODE_PAINT, warning } from "./style.ts";

/** What stands under the conversation. */
export interface Dock {
  view: SessionView;
  activity: Activity;
  /** The id of the selected step, which the keys act on. */
  selected: string | undefined;
  /** Whether the whole plan stands right above, so that its steps need no repeating. */
  planAbove: boolean;
  menu: Menu | undefined;
  input: Input;
  model: string | undefined;
  effort: Effort | undefined;
  /** Shown in place of the footer. */
  hint: string | undefined;
}

const STEP_KEYS = "↑↓ select · J/K move · d delete · enter more · esc back";
/** Rows kept for the blank lines between the parts, and for the last line of the conversation. */
const SPARE_ROWS = 4;
/** The largest share of the height that the plan may take, unless a step is selected. */
const PLAN_SHARE = 0.4;
const MOST_NOTES = 4;

/**
 * The plan gets only the rows that are left, so the dock fits on screen: changing a line that has scrolled away would
 * repaint everything.
 */
export function drawDock(dock: Dock, width: number, height: number): string[] {
  const { view, selected } = dock;
  const activity = view.running && view.requests.length === 0 ? dock.activity.draw(view, width) : [];
  const menu = dock.menu?.draw(width) ?? [];
  const input = drawInput(dock, width);
  if (view.requests.length > 0 && menu.length + input.length > height) menu.push(...wrap(SCROLL_UP, width, warning));
  const notes = menu.length > 0 ? [] : drawProofNotes(view, width);
  const left = height - activity.length - notes.length - menu.length - input.length - SPARE_ROWS;
  const wanted = selected ? left : dock.planAbove ? 1 : Math.ceil(height * PLAN_SHARE);
  const rows = Math.max(1, Math.min(wanted, left));
  const { plan, lookAhead, records } = view;
  const panel = plan ? drawPanel(plan, { width, rows, selected, lookAhead, records }) : [];
  const parts = [activity, [...panel, ...notes], menu].flatMap((part) => (part.length > 0 ? ["", ...part] : []));
  return [...(parts.length > 0 ? parts : [""]), ...input];
}

/** A line each, under the plan: what waits for the user, and what was not checked again. */
function drawProofNotes(view: SessionView, width: number): string[] {
  const notes = [
    ...slashHints(view).map((hint) => warning(oneLine(hint))),
    ...describeNotRechecked(view).map((note) => dim(oneLine(note))),
  ];
  return notes.slice(0, MOST_NOTES).map((note) => cut(`  ${note}`, width));
}

/** What stays on screen in place of the dock after the user leaves. */
export function drawFarewell({ plan }: SessionView, width: number, height: number): string[] {
  return plan ? ["", ...drawPanel(plan, { width, rows: height - SPARE_ROWS })] : [];
}

function drawInput({ view, input, selected, model, effort, hint }: Dock, width: number): string[] {
  const box = input.draw(width, MODE_PAINT[view.mode], selected ? undefined : placeholder(view));
  if (input.completing) return box;
  if (hint) return [...box, `  ${hint}`];
  return [
    ...box,
    selected
      ? `  ${dim(STEP_KEYS)}`
      : drawFooter(view, model && effort && effort !== "auto" ? `${model} (${effort})` : model, width),
  ];
}
