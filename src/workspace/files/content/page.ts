import fs from "node:fs";
import type { Image } from "../../../session/message.ts";
import { ALL_LINES } from "../../../session/seen.ts";
import { iconv } from "../../../text/decode.ts";
import { count } from "../../../text/text.ts";
import { estimateTokens } from "../../../text/tokens.ts";
import { FileError } from "../errors.ts";
import { UTF8 } from "./codec.ts";
import { lineAt } from "./matches.ts";
import { cellsIn, showCells } from "./notebook.ts";
import { type Content, notText, sizeInWords } from "./text-file.ts";
import { normalised } from "./view.ts";

const PAGE_CHARACTERS = 50_000;
/** The tokens reserved for the note at the end of a page. */
const NOTE_TOKENS = 60;
const MOST_PICTURES = 4;

export interface PageRequest {
  /** The first line, counted from 1. */
  offset?: number;
  /** The number of lines. */
  limit?: number;
  characters?: number;
  signal?: AbortSignal;
}

export interface Page {
  /** The lines and, unless they are the whole file, a note on which they are and how to read on. */
  text: string;
  /** Whether the size limit left out lines that were asked for. */
  cut: boolean;
  /** The lines that it shows. `last` is infinite where it reaches the file's end. */
  shown: { first: number; last: number };
  /** The first few pictures that these lines of a notebook name. */
  images?: Image[];
}

/** Some lines of a text file of any size, in bounded memory. A notebook's lines are those of its cells. */
export async function readPage(path: string, content: Content, request: PageRequest = {}): Promise<Page> {
  const cells = content.kind === "text" && cellsIn(path, content.view);
  if (!cells) return readLines(path, content, request);
  const { text, images } = showCells(cells);
  const page = await readLines(path, { ...content, view: text }, request);
  return { ...page, images: images.filter(({ name }) => page.text.includes(`[${name}]`)).slice(0, MOST_PICTURES) };
}

async function readLines(path: string, content: Content, request: PageRequest): Promise<Page> {
  if (content.kind !== "text" && content.kind !== "huge") throw notText(path, content);
  const { limit = Number.POSITIVE_INFINITY, characters = PAGE_CHARACTERS, signal } = request;
  const first = Math.max(1, request.offset ?? 1);
  if (content.kind === "text" && first === 1 && content.view.length <= characters) {
    const whole = request.limit === undefined || countLines(content.view) <= limit;
    if (whole) return { text: content.view || "[The file is empty.]", cut: false, shown: { first, last: ALL_LINES } };
  }
  const chunks = content.kind === "text" ? [content.view] : streamText(content.file, content.codec.name, signal);
  const rest = await textFromLine(chunks, first, characters);
  const extent = content.kind === "text" ? count(countLines(content.view), "line") : sizeInWords(content.size);
  if (rest === "") throw new FileError(`${path} (${extent}) ends before line ${first}.`);
  const { text, lines } = wholeLines(rest, limit, characters);
  if (lines === 0) {
    const note = `[Line ${first} is cut after ${count(characters, "character")}; run_command can show the rest of it. The file has ${extent}. The next line is offset ${first + 1}.]`;
    return { text: `${normalised(rest.slice(0, characters))}\n${note}`, cut: true, shown: { first, last: first - 1 } };
  }
  const more = text.length < rest.length;
  const note = `[Lines ${first}-${first + lines - 1}; the file has ${extent}.${more ? ` Read on with offset ${first + lines}.` : ""}]`;
  const shown = { first, last: more ? first + lines - 1 : ALL_LINES };
  return { text: `${normalised(text).replace(/\n$/, "")}\n${note}`, cut: more && lines < limit, shown };
}

/** `readPage` within a number of tokens. How many characters that is depends on the script, so it may take a few tries. */
export async function readPageWithin(
  tokens: number,
  path: string,
  content: Content,
  request: PageRequest,
): Promise<Page> {
  for (let characters = PAGE_CHARACTERS; ; ) {
    const page = await readPage(path, content, { ...request, characters });
    const size = estimateTokens(page.text);
    if (size <= tokens || characters <= 1) return page;
    const share = (tokens - NOTE_TOKENS) / size;
    characters = Math.max(1, Math.floor(Math.min(characters, page.text.length) * share));
  }
}

export function countLines(text: string): number {
  return text === "" ? 0 : lineAt(text, text.length - 1);
}

async function* streamText(file: string, encoding: string, signal?: AbortSignal): AsyncIterable<string> {
  if (encoding === UTF8.name) {
    const decoder = new TextDecoder();
    for await (const bytes of fs.createReadStream(file, { signal })) yield decoder.decode(bytes, { stream: true });
    return;
  }
  const decoder = iconv().getDecoder(encoding);
  for await (const bytes of fs.createReadStream(file, { signal })) yield decoder.write(bytes);
}

/** The text from a line on: all of it, or more than `characters` of it. */
async function textFromLine(
  chunks: Iterable<string> | AsyncIterable<string>,
  first: number,
  characters: number,
): Promise<string> {
  let line = 1;
  let text = "";
  for await (const chunk of chunks) {
    let start = 0;
    for (let end = chunk.indexOf("\n"); line < first && end >= 0; end = chunk.indexOf("\n", start)) {
      start = end + 1;
      line++;
    }
    if (line === first) text += chunk.slice(start, start + characters + 1);
    if (text.length > characters) break;
  }
  return text;
}

/** As many lines from the start of a text as both bounds allow. */
function wholeLines(text: string, limit: number, characters: number): { text: string; lines: number } {
  let length = 0;
  let lines = 0;
  for (; lines < limit && length < text.length; lines++) {
    const end = text.indexOf("\n", length) + 1 || text.length;
    if (end > characters) break;
    length = end;
  }
  return { text: text.slice(0, length), lines };
}
