import type { Edit } from "../../src/plan/plan.ts";
import type { Observable } from "./observable.ts";

const MOST_KEPT = 100;

interface Change {
  before: Edit[];
  after: Edit[];
  /** What the user did. It is absent where edits were discarded. */
  edit?: Edit;
}

/** Changes the unsaved edits so that each change can be taken back. A save, or an edit in another tab, ends the history. */
export class EditHistory {
  #changes: Change[] = [];

  constructor(private readonly unsaved: Observable<Edit[]>) {}

  /** Keystrokes in one field make one change. */
  change(after: Edit[], edit?: Edit): void {
    const last = this.last();
    const goesOn = last && fieldOf(edit) !== undefined && fieldOf(edit) === fieldOf(last.edit);
    const earlier = last ? this.#changes.slice(-MOST_KEPT, goesOn ? -1 : undefined) : [];
    this.#changes = [...earlier, { before: goesOn ? last.before : this.unsaved.get(), after, edit }];
    this.unsaved.set(after);
  }

  /** The change that `takeBack` would reverse. */
  last(): Change | undefined {
    const last = this.#changes.at(-1);
    return last?.after === this.unsaved.get() ? last : undefined;
  }

  takeBack(): void {
    const last = this.last();
    if (!last) return;
    this.#changes.pop();
    this.unsaved.set(last.before);
  }
}

function fieldOf(edit: Edit | undefined): string | undefined {
  if (edit?.type === "reword") return `${edit.id} ${Object.keys(edit)}`;
  return edit?.type === "describe" ? `${Object.keys(edit)}` : undefined;
}
