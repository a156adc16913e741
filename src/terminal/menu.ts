import { matchesKey } from "@earendil-works/pi-tui";
import { beside, type Drawing, hang, indent, oneLine, windowAround, wrap } from "./draw/lines.ts";
import { accent, bare, bold, dim } from "./draw/style.ts";

export interface MenuItem {
  label: string;
  /** Makes the item one line, with this at its end. */
  remark?: string;
  pick?(): Promise<void> | void;
}

export interface MenuContent {
  title: string;
  /** What the user needs in order to choose. It is never cut. */
  body?: Drawing;
  items: MenuItem[];
  hint?: string;
}

const MOST_ITEMS = 8;

/** Only Enter picks an item: a menu can open while the user types, and no letter or digit may approve anything. */
export class Menu {
  private index = 0;

  constructor(private readonly content: MenuContent) {}

  get selected(): MenuItem | undefined {
    return this.content.items[this.index];
  }

  /** Whether the key moved the selection. */
  move(key: string): boolean {
    const { length } = this.content.items;
    const step = matchesKey(key, "up") ? -1 : matchesKey(key, "down") ? 1 : 0;
    if (step === 0 || length === 0) return false;
    this.index = (this.index + step + length) % length;
    return true;
  }

  draw(width: number): string[] {
    const { title, body, items, hint = "↑↓ choose · enter confirm · esc close" } = this.content;
    const [start, end] = windowAround(this.index, MOST_ITEMS, items.length);
    const position = items.length > MOST_ITEMS ? `${this.index + 1} of ${items.length} · ` : "";
    return [
      ...wrap(title, width, bold),
      ...indent(body?.(width - 2) ?? []),
      ...items.slice(start, end).flatMap((item) => drawItem(item, item === this.selected, width)),
      ...indent(wrap(position + hint, width - 2, dim)),
    ];
  }
}

function drawItem({ label, remark }: MenuItem, selected: boolean, width: number): string[] {
  const paint = selected ? accent : bare;
  return hang(selected ? `${accent("❯")} ` : "  ", width, (room) =>
    remark ? [beside(paint(oneLine(label)), dim(`· ${oneLine(remark)}`), room)] : wrap(label, room, paint),
  );
}
