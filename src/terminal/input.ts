import { type AutocompleteProvider, Editor, type TUI } from "@earendil-works/pi-tui";
import { plainText } from "../text/text.ts";
import { dim, listTheme, type Paint } from "./draw/style.ts";

const PASTE_START = "\x1b[200~";
const PASTE_END = "\x1b[201~";
/** The editor turns tabs into spaces, which would break a pasted Makefile. This sign stands for one until it is sent. */
const TAB = "\u2409";
const PROMPT_WIDTH = 2;

/** The input box: several lines, history, paste and completion. */
export class Input {
  private readonly editor: Editor;

  constructor(tui: TUI, completion: AutocompleteProvider, submit: (text: string) => void) {
    this.editor = new Editor(tui, { borderColor: dim, selectList: listTheme }, { autocompleteMaxVisible: 6 });
    this.editor.setAutocompleteProvider(completion);
    this.editor.onSubmit = (text) => {
      this.editor.addToHistory(text);
      if (text) submit(text.replaceAll(TAB, "\t"));
    };
  }

  get empty(): boolean {
    return this.editor.getText() === "";
  }

  get completing(): boolean {
    return this.editor.isShowingAutocomplete();
  }

  press(key: string): void {
    const pasted = key.startsWith(PASTE_START) && key.slice(PASTE_START.length, -PASTE_END.length);
    this.editor.handleInput(pasted ? `${PASTE_START}${editable(pasted)}${PASTE_END}` : key);
  }

  prepend(text: string): void {
    this.editor.setText(editable(text) + this.editor.getExpandedText());
  }

  clear(): void {
    this.editor.setText("");
  }

  remember(text: string): void {
    this.editor.addToHistory(editable(text));
  }

  /** With no `placeholder`, the input does not have the focus and shows no cursor. */
  draw(width: number, paint: Paint, placeholder: string | undefined): string[] {
    this.editor.focused = placeholder !== undefined;
    const [top = "", first = "", ...rest] = this.editor.render(width - PROMPT_WIDTH);
    const typed = placeholder === undefined ? dim(this.editor.getLines()[0] ?? "") : first.trimEnd();
    const line = this.empty && placeholder ? typed + dim(placeholder) : typed;
    const rule = dim("─".repeat(PROMPT_WIDTH));
    const margin = (next: string): string => (next.startsWith(top.slice(0, top.indexOf("─") + 1)) ? rule : "  ");
    return [rule + top, `${paint("›")} ${line}`, ...rest.map((next) => margin(next) + next)];
  }
}

function editable(text: string): string {
  return plainText(text.replace(/\r\n?/g, "\n")).replaceAll("\t", TAB);
}
