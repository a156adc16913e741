import { relative } from "node:path";
import type { Layout, Location } from "../access/layout.ts";
import { notText } from "../content/text-file.ts";
import { FileError } from "../errors.ts";
import { entryAt } from "../paths.ts";
import { globMatcher } from "./list.ts";
import { ripgrep } from "./ripgrep.ts";

const MAX_MATCHES = 200;
const MAX_CHARACTERS = 20_000;
const ARGUMENTS = [
  "--line-number",
  "--with-filename",
  "--no-heading",
  "--sort=path",
  "--crlf",
  "--max-columns=300",
  "--max-columns-preview",
  "--max-filesize=100M",
  `--max-count=${MAX_MATCHES + 1}`,
];

export interface Query {
  pattern: string;
  glob?: string;
  signal?: AbortSignal;
}

/** Matching lines as `path:line:text`. A secret file is searched only where it is the place itself. */
export async function searchFiles(layout: Layout, place: Location, query: Query): Promise<string> {
  const entry = entryAt(place.source);
  if (!entry?.isFile() && !entry?.isDirectory()) throw notText(place.given, { kind: entry ? "special" : "missing" });
  if (/[\0\n]/.test(query.pattern)) throw new FileError("A pattern matches within one line. Search for a part of it.");
  const asRegex = await matchingLines(layout, place, query, "--engine=auto");
  if (asRegex.complaint === "") return asRegex.text;
  const asText = await matchingLines(layout, place, query, "--fixed-strings");
  if (asText.complaint !== "") throw new FileError(`The search failed: ${asText.complaint}`);
  return `[The pattern is not a valid one-line regular expression, so it was taken as plain text.]\n${asText.text}`;
}

async function matchingLines(
  layout: Layout,
  place: Location,
  { pattern, glob, signal }: Query,
  syntax: string,
): Promise<{ text: string; complaint: string }> {
  const wanted = fileFilter(layout, place, glob);
  const lines: string[] = [];
  let length = 0;
  const take = (record: string): boolean => {
    const [path = "", match] = record.split("\0", 2);
    if (match === undefined || !wanted(path)) return true;
    const full = lines.length === MAX_MATCHES || length > MAX_CHARACTERS;
    lines.push(full ? "[There are more matches. Narrow the pattern, path or glob.]" : `${path}:${match.trimEnd()}`);
    length += record.length;
    return !full;
  };
  const args = [...ARGUMENTS, syntax, `--regexp=${pattern}`];
  const complaint = await ripgrep(layout, place, { args, separator: "\n", take, signal });
  return { text: lines.join("\n") || "No matches. Ignored, binary and secret files are not searched.", complaint };
}

/** A glob may name files or a folder, from the root or from the place that is searched. `!` turns it round. */
function fileFilter(layout: Layout, place: Location, glob = ""): (path: string) => boolean {
  const body = glob.replace(/^!|\/$/g, "") || "**";
  const matchers = (body.includes("*") ? [body] : [body, `${body}/**`]).map(globMatcher);
  const matches = (path: string): boolean =>
    [path, relative(`/${place.path}`, `/${path}`)].some((name) => matchers.some((matcher) => matcher(name)));
  return (path) => path === place.path || (!layout.isSecret(path) && matches(path) !== glob.startsWith("!"));
}
