import { SCROLL_UP } from "../../present/wording.ts";
import type { SessionView } from "../../session/view.ts";
import type { Input } from "../input.ts";
import type { Menu } from "../menu.ts";
import { wrap } from "./lines.ts";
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
  /** Shown in place of the footer. */
  hint: string | undefined;
}

const STEP_KEYS = "↑↓ select · J/K move · d delete · enter more · esc back";
/** Rows kept for the blank lines between the parts, and for the last line of the conversation. */
const SPARE_ROWS = 4;
/** The largest share of the height that the plan may take, unless a step is selected. */
const PLAN_SHARE = 0.4;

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
  const left = height - activity.length - menu.length - input.length - SPARE_ROWS;
  const wanted = selected ? left : dock.planAbove ? 1 : Math.ceil(height * PLAN_SHARE);
  const rows = Math.max(1, Math.min(wanted, left));
  const panel = view.plan ? drawPanel(view.plan, { width, rows, selected, lookAhead: view.lookAhead }) : [];
  const parts = [activity, panel, menu].flatMap((part) => (part.length > 0 ? ["", ...part] : []));
  return [...(parts.length > 0 ? parts : [""]), ...input];
}

/** What stays on screen in place of the dock after the user leaves. */
export function drawFarewell({ plan }: SessionView, width: number, height: number): string[] {
  return plan ? ["", ...drawPanel(plan, { width, rows: height - SPARE_ROWS })] : [];
}

function drawInput({ view, input, selected, model, hint }: Dock, width: number): string[] {
  const box = input.draw(width, MODE_PAINT[view.mode], selected ? undefined : placeholder(view));
  if (input.completing) return box;
  if (hint) return [...box, `  ${hint}`];
  return [...box, selected ? `  ${dim(STEP_KEYS)}` : drawFooter(view, model, width)];
}
