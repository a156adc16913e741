import { styleText } from "node:util";
import { visibleText, withoutLogCommands } from "../../text/display.ts";

export type Style = "bold" | "dim" | "red" | "green" | "yellow" | "cyan";

/** A line to print, or several with one style. Styles are added only at the last moment, after `visibleText`. */
export type Line = string | { text: string; style: Style };

let lostOutput: Error | undefined;

/** Records failed writes to stdout. A closed pipe, as after `| head`, does not count as a failure. */
export function watchOutput(): void {
  process.stdout.on("error", (error: NodeJS.ErrnoException) => {
    if (error.code !== "EPIPE") lostOutput ??= error;
  });
  process.stderr.on("error", () => {});
}

/** Waits until all that was printed has left the process, and says whether it could. */
export async function flush(): Promise<boolean> {
  const drained = (stream: NodeJS.WriteStream): Promise<unknown> => new Promise((done) => stream.write("", done));
  await drained(process.stdout);
  if (lostOutput) tell(`The output could not be written: ${lostOutput.message}.`);
  await drained(process.stderr);
  return !lostOutput;
}

/** A result, on stdout. */
export function print(...lines: Line[]): void {
  write(process.stdout, lines);
}

/** Progress, a hint or an error, on stderr. */
export function tell(...lines: Line[]): void {
  write(process.stderr, lines);
}

/**
 * One line of JSON on stdout. It also escapes the control characters and line separators that `JSON.stringify` leaves,
 * and the `##[` that a CI runner would obey.
 */
export function printJson(value: unknown): void {
  const escaped = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
  process.stdout.write(
    `${JSON.stringify(value).replace(/[\x7f-\x9f\u2028-\u202e\u2066-\u2069]|#(?=#(?:vso)?\[)/gi, escaped)}\n`,
  );
}

export function styled(style: Style, text: string): Line {
  return { text, style };
}

export function warning(text: string): Line {
  return styled("yellow", `Warning: ${text}`);
}

/** Indents every line of the text. */
export function indent(lines: Line[], depth = 2): Line[] {
  const shift = (text: string): string => text.replace(/^(?=.)/gm, " ".repeat(depth));
  return lines.map((line) => (typeof line === "string" ? shift(line) : { ...line, text: shift(line.text) }));
}

/** Groups of lines, with an empty line between those that have any. */
export function paragraphs(...groups: Line[][]): Line[] {
  return groups.filter((group) => group.length > 0).flatMap((group, index) => (index === 0 ? group : ["", ...group]));
}

/** Rows whose columns line up. Only the last column may hold text of unknown width. */
export function table(rows: string[][]): string[] {
  const widths = (rows[0] ?? []).map((_, at) => rows.reduce((most, row) => Math.max(most, row[at]?.length ?? 0), 0));
  return rows.map((row) =>
    row
      .map((cell, at) => cell.padEnd(widths[at] ?? 0))
      .join("  ")
      .trimEnd(),
  );
}

/** Whether the stream is a terminal whose cursor can be moved. */
export function isLive(stream: NodeJS.WriteStream): boolean {
  return stream.isTTY === true && process.env.TERM !== "dumb";
}

/** The line as it may be written to this stream. */
export function render(stream: NodeJS.WriteStream, line: Line): string {
  const visible = visibleText(typeof line === "string" ? line : line.text);
  const text = stream.isTTY && !process.env.CI ? visible : withoutLogCommands(visible);
  if (typeof line === "string") return text;
  return isLive(stream) && !process.env.NO_COLOR ? styleText(line.style, text, { validateStream: false }) : text;
}

function write(stream: NodeJS.WriteStream, lines: Line[]): void {
  if (lines.length > 0) stream.write(lines.map((line) => `${render(stream, line)}\n`).join(""));
}
