import { FRAME_MS, spinnerAt } from "../../present/spinner.ts";
import { headline } from "../../text/text.ts";
import { isLive, type Line, render, styled, tell } from "./print.ts";

const ERASE = "\r\x1b[K";

/** The terminal's last line, which says what is going on and for how long. In a pipe it prints nothing. */
export class StatusLine {
  readonly live = isLive(process.stderr);
  /** Shown beside the clock. */
  figures: string[] = [];
  #text = "";
  #since = 0;
  #timer: NodeJS.Timeout | undefined;

  /** How many columns the text has. */
  get room(): number {
    return (process.stderr.columns ?? 80) - ["⠋ 1000s  ", ...this.figures].join(" · ").length;
  }

  /** A new activity: the clock starts again. */
  begin(text: string): void {
    this.#since = Date.now();
    this.update(text);
  }

  update(text: string): void {
    this.#text = text;
    if (this.live) this.#timer ??= setInterval(() => this.#draw(), FRAME_MS).unref();
  }

  /** Prints lines that stay. */
  tellAbove(lines: Line[]): void {
    if (lines.length === 0) return;
    if (this.#timer) process.stderr.write(ERASE);
    tell(...lines);
    if (this.#timer) this.#draw();
  }

  hide(): void {
    if (this.#timer) process.stderr.write(ERASE);
    clearInterval(this.#timer);
    this.#timer = undefined;
  }

  #draw(): void {
    const frame = spinnerAt(Date.now());
    const seconds = Math.floor((Date.now() - this.#since) / 1000);
    const figures = [`${seconds}s`, ...this.figures].join(" · ");
    const line = render(process.stderr, styled("dim", `${frame} ${figures}  ${headline(this.#text, 300)}`));
    // With wrapping off, the terminal cuts the line to its width, whatever the width of the characters.
    process.stderr.write(`${ERASE}\x1b[?7l${line}\x1b[?7h`);
  }
}
