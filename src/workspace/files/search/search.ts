import { relative } from "node:path";
import type { Layout, Location } from "../access/layout.ts";
import { notText } from "../content/text-file.ts";
import { FileError } from "../errors.ts";
import { entryAt } from "../paths.ts";
import { globMatcher } from "./list.ts";
import { MAX_FILE_BYTES, ripgrep } from "./ripgrep.ts";

const MAX_MATCHES = 200;
const MAX_CHARACTERS = 20_000;
/** How much of a long line is shown, and how much of that lies before the match, in bytes. */
const EXCERPT = { length: 300, before: 120 };
const ARGUMENTS = [
  "--line-number",
  "--with-filename",
  "--no-heading",
  "--sort=path",
  "--crlf",
  "--column",
  `--max-columns=${16 * 1024 * 1024}`,
  `--max-filesize=${MAX_FILE_BYTES}`,
  `--max-count=${MAX_MATCHES + 1}`,
];

export interface Query {
  pattern: string;
  glob?: string;
  signal?: AbortSignal;
}

/** Matching lines as `path:line:text`. A secret file is searched only if the search names that very file. */
export async function searchFiles(layout: Layout, location: Location, query: Query): Promise<string> {
  const entry = entryAt(location.source);
  if (!entry?.isFile() && !entry?.isDirectory()) throw notText(location.given, { kind: entry ? "special" : "missing" });
  if (/[\0\n]/.test(query.pattern)) throw new FileError("A pattern matches within one line. Search for a part of it.");
  const asRegex = await matchingLines(layout, location, query, "--engine=auto");
  if (asRegex.stderr === "") return asRegex.text;
  const asText = await matchingLines(layout, location, query, "--fixed-strings");
  if (asText.stderr !== "") throw new FileError(`The search failed: ${asText.stderr}`);
  return `[The pattern is not a valid one-line regular expression, so it was taken as plain text.]\n${asText.text}`;
}

async function matchingLines(
  layout: Layout,
  location: Location,
  { pattern, glob, signal }: Query,
  syntax: string,
): Promise<{ text: string; stderr: string }> {
  const wanted = fileFilter(layout, location, glob);
  const lines: string[] = [];
  let length = 0;
  const take = (path: string, rest: Buffer): boolean => {
    if (rest.length === 0 || !wanted(path)) return true;
    const line = `${path}:${numberedExcerpt(rest)}`;
    const full = lines.length === MAX_MATCHES || length > MAX_CHARACTERS;
    lines.push(full ? "[There are more matches. Narrow the pattern, path or glob.]" : line);
    length += line.length;
    return !full;
  };
  const args = [...ARGUMENTS, syntax, `--regexp=${pattern}`];
  const stderr = await ripgrep(layout, location, { args, separator: "\n", take, signal });
  return { text: lines.join("\n") || "No matches. Ignored, binary and secret files are not searched.", stderr };
}

/** From ripgrep's `line:column:text`, the line's number and its text. A long one is cut around its first match. */
function numberedExcerpt(record: Buffer): string {
  const [head = "", line, column] = /^(\d+):(\d+):/.exec(record.toString("latin1", 0, 40)) ?? [];
  if (!line) return record.toString().trimEnd();
  const text = record.subarray(head.length);
  const start = Math.max(0, Math.min(Number(column) - 1 - EXCERPT.before, text.length - EXCERPT.length));
  const end = start + EXCERPT.length;
  let shown = text.toString("utf8", start, end).trimEnd();
  // A cut may fall inside a character.
  if (start > 0) shown = `[…]${shown.replace(/^\ufffd{1,3}/, "")}`;
  if (end < text.length) shown = `${shown.replace(/\ufffd$/, "")}[…]`;
  return `${line}:${shown}`;
}

/** A glob may name files or a folder, from the root or from the folder that is searched. A leading `!` negates it. */
function fileFilter(layout: Layout, location: Location, glob = ""): (path: string) => boolean {
  const body = glob.replace(/^!|\/$/g, "") || "**";
  const matchers = (body.includes("*") ? [body] : [body, `${body}/**`]).map(globMatcher);
  const matches = (path: string): boolean =>
    [path, relative(`/${location.path}`, `/${path}`)].some((name) => matchers.some((matcher) => matcher(name)));
  return (path) => path === location.path || (!layout.isSecret(path) && matches(path) !== glob.startsWith("!"));
}
