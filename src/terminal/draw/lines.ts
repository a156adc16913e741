import { Markdown, truncateToWidth, visibleWidth, wrapTextWithAnsi } from "@earendil-works/pi-tui";
import type { Wording } from "../../present/tone.ts";
import { visibleText } from "../../text/display.ts";
import { bare, dim, markdownTheme, type Paint, TONES } from "./style.ts";

// Text from a model, a file or a user reaches the screen only through `oneLine`, `wrap` and `markdown`.

/** Something that can be drawn at any width. */
export type Drawing = (width: number) => string[];

/** Wrapping needs room for a wide character, however deep the indent. */
const LEAST_WIDTH = 8;

function printable(text: string): string {
  return visibleText(text).replaceAll("\t", "    ");
}

export function oneLine(text: string): string {
  return printable(text).replace(/\s+/g, " ").trim();
}

export function wrap(text: string, width: number, paint: Paint = bare): string[] {
  return wrapTextWithAnsi(printable(text), Math.max(width, LEAST_WIDTH)).map((line) => paint(line));
}

export function markdown(text: string, width: number): string[] {
  const drawn = new Markdown(printable(text).trim(), 0, 0, markdownTheme).render(Math.max(width, LEAST_WIDTH));
  return drawn.map((line) => line.trimEnd());
}

export function cut(line: string, width: number): string {
  return visibleWidth(line) > width ? truncateToWidth(line, width, "…") : line;
}

/** One line with both parts. The left one is cut if they do not fit. */
export function beside(left: string, right: string, width: number): string {
  return right ? `${cut(left, width - visibleWidth(right) - 1)} ${right}` : cut(left, width);
}

/** Puts the prefix before the first line, and aligns the others with it. */
export function hang(prefix: string, width: number, draw: Drawing): string[] {
  const margin = " ".repeat(visibleWidth(prefix));
  return draw(width - margin.length).map((line, index) => (index === 0 ? prefix : margin) + line);
}

export function indent(lines: string[], columns = 2): string[] {
  return lines.map((line) => " ".repeat(columns) + line);
}

/** The range of at most `size` items that has `focus` near its middle. */
export function windowAround(focus: number, size: number, length: number): [start: number, end: number] {
  const start = Math.max(0, Math.min(focus - Math.floor((size - 1) / 2), length - size));
  return [start, Math.min(start + size, length)];
}

export function drawWording({ tone, text, details }: Wording, width: number): string[] {
  const { mark, paint } = TONES[tone];
  return [
    ...hang(`${paint(mark)} `, width, (room) => wrap(text, room, paint)),
    ...indent(details.flatMap((detail) => wrap(detail, width - 2, dim))),
  ];
}
