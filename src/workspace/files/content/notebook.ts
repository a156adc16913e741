// A Jupyter notebook is JSON, much of it base64. The model reads it as cells, and edits the text of its cells.
import * as z from "zod";
import type { Image } from "../../../session/message.ts";
import { objectIn } from "../../../text/json.ts";
import { clip, plainText } from "../../../text/text.ts";
import { FileError } from "../errors.ts";
import { findSplices, type Replacement } from "./matches.ts";
import type { Splice } from "./view.ts";

const LONGEST_OUTPUT = 2000;
const IMAGE_TYPES = ["image/png", "image/jpeg", "image/gif", "image/webp"];
const DATA_URL = /(data:[\w/+.-]+;base64,)[\w+/=]{200,}/g;
const STRING = String.raw`"[^"\\]*(?:\\.[^"\\]*)*"`;
const SOURCE = new RegExp(String.raw`(?<="source"\s{0,9}:\s{0,9})(?:${STRING}|\[(?:\s*${STRING}\s*,?)*\s*\])`, "g");
const BETWEEN_CELLS = "\n[next cell]\n";

const lines = z.union([z.string(), z.array(z.string()).transform((parts) => parts.join(""))]);
const bundle = z.record(z.string(), z.unknown());
const outputSchema = z.object({
  text: lines.optional(),
  traceback: z.array(z.string()).optional(),
  data: bundle.optional(),
});
const cellSchema = z.object({
  cell_type: z.string(),
  source: lines,
  outputs: z.array(outputSchema).default([]),
  attachments: z.record(z.string(), bundle).nullish(),
});
type Cell = z.output<typeof cellSchema>;

/** `undefined` where the file is no notebook, or a broken one: it is then text like any other. */
export function cellsIn(path: string, view: string): Cell[] | undefined {
  return /\.ipynb$/i.test(path) ? z.array(cellSchema).min(1).safeParse(objectIn(view)?.cells).data : undefined;
}

/** The text whose lines the model pages through. */
export function shownText(path: string, view: string): string {
  const cells = cellsIn(path, view);
  return cells ? showCells(cells).text : view;
}

/** The cells with their outputs. Each picture is named in the text, in square brackets. */
export function showCells(cells: Cell[]): { text: string; images: Image[] } {
  const images: Image[] = [];
  const show = (data: Record<string, unknown> = {}): string => {
    const mediaType = IMAGE_TYPES.find((type) => type in data);
    const content = lines.safeParse(data[mediaType ?? "text/plain"]).data;
    if (content === undefined) return `[${Object.keys(data).join(", ")}: not shown]`;
    if (!mediaType) return content;
    const name = `picture ${images.length + 1}`;
    images.push({ name, mediaType, data: content.replace(/\s/g, "") });
    return `[${name}]`;
  };
  const blocks = cells.flatMap(({ cell_type, source, outputs, attachments }, index) => [
    `[cell ${index + 1}: ${cell_type}]\n${source.replace(DATA_URL, "$1…")}`,
    ...Object.values(attachments ?? {}).map(show),
    ...outputs.map(
      ({ text, traceback, data }) =>
        `[output]\n${clip(plainText(text ?? traceback?.join("\n") ?? show(data)), LONGEST_OUTPUT).trimEnd()}`,
    ),
  ]);
  return { text: blocks.join("\n"), images };
}

/**
 * A replacement in the cells' text, as splices of the file that rewrite only those cells' `source`. `undefined` where it
 * quotes the JSON itself, as a search shows it.
 */
export function splicesInCells(
  path: string,
  view: string,
  cells: Cell[],
  replacement: Replacement,
): Splice[] | undefined {
  const sources = cells.map(({ source }) => source);
  if (!sources.some((source) => source.includes(replacement.oldText)) && view.includes(replacement.oldText))
    return undefined;
  // It throws unless the text is there as often as it should be.
  findSplices(`the cells of ${path}`, sources.join(BETWEEN_CELLS), replacement);
  const places = [...view.matchAll(SOURCE)].filter(([json]) => sources.includes(sourceIn(json)));
  const changed = places.filter(([json]) => sourceIn(json).includes(replacement.oldText));
  if (changed.length === 0)
    throw new FileError("old_text reaches across cells, so nothing was changed. Edit one at a time.");
  return changed.map(({ 0: json, index: start }) => {
    const source = sourceIn(json).replaceAll(replacement.oldText, () => replacement.newText);
    return { start, end: start + json.length, text: laidOutLike(json, source) };
  });
}

function sourceIn(json: string): string {
  return lines.parse(JSON.parse(json));
}

function laidOutLike(json: string, source: string): string {
  if (!json.startsWith("[")) return JSON.stringify(source);
  const before = /^\[(\s*)/.exec(json)?.[1];
  const after = json.slice(json.lastIndexOf('"') + 1);
  const parts = source.split(/(?<=\n)/).map((line) => before + JSON.stringify(line));
  return source === "" ? "[]" : `[${parts.join(",")}${after}`;
}
