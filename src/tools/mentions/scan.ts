import { fileURLToPath } from "node:url";

export interface PathMention {
  kind: "path";
  /** As the user wrote it, without quotes and escapes. */
  path: string;
  lines?: { first: number; last: number };
  /** An image's path with no `@`, as a terminal pastes a dropped file. */
  dropped?: boolean;
}

export type Mention = PathMention | { kind: "diff" } | { kind: "url"; url: string };

/** One way to read the text after an `@`, and how many of its characters that takes. */
interface Candidate {
  mention: Mention;
  length: number;
}

/** A text with more `@` candidates is a pasted log or a list of addresses, and each candidate costs look-ups on the disk. */
const MAX_CANDIDATES = 2000;
const MAX_LENGTH = 2048;
const MAX_READINGS = 12;

const CODE = /^[ \t]*(`{3,}|~{3,})[^`\n]*\n[\s\S]*?(?:^[ \t]*\1|(?![\s\S]))|`[^`\n]+`/gm;
const START = /(?<![\w.@/\\+-])@|(?<![^\s(])(?=["']?(?:~?\/|file:\/\/))/g;
const QUOTED = /^(?:"([^"\n]+)"|'((?:[^'\n]|'\\'')+)'|[“«‘]([^”»’\n]+)[”»’])/;
const WORD = /^(?:\\.|[^ \t\r\n])+/;
const LINES = /(?::|#L)(\d+)(?:[-–]L?(\d+)|:\d+)?$/;
/** Where a path may end although the word goes on. A dot does that only when no name follows it. */
const BREAK = /[,;:!?)\]}>"'`*…—”’»\u00a0\u3000、。，；：！？）」]|\.(?![\p{L}\p{N}/])/gu;
const IMAGE = /\.(png|jpe?g|gif|webp)$/i;
const FILE_EXTENSION =
  /\.([cm]?[jt]sx?|jsonc?|mdx?|txt|rst|py|rb|go|rs|java|kt|swift|[ch](pp)?|cc|cs|php|sh|sql|html?|s?css|vue|svelte|xml|ya?ml|toml|ini|cfg|conf|lock|log|csv|tsv|env|pdf|svg|png|jpe?g|gif|webp)$/i;

/**
 * The mentions in a text, in order. Where the text is ambiguous, the files that exist decide: `@a.ts,` is `a.ts` if that exists.
 * A path that does not exist is returned only where it cannot be a handle, a package or a decorator.
 */
export function scanMentions(message: string, exists: (path: string) => boolean): Mention[] {
  const text = message.replace(CODE, (code) => (code.startsWith("`@") ? code : " "));
  const mentions = new Map<string, Mention>();
  let end = 0;
  const candidates = { named: 0, dropped: 0 };
  for (const { 0: at, index } of text.matchAll(START)) {
    if (index < end || ++candidates[at ? "named" : "dropped"] > MAX_CANDIDATES) continue;
    const rest = text.slice(index + at.length, index + MAX_LENGTH);
    const candidate = at ? readMention(rest, text[index - 1], exists) : readDroppedImage(rest, exists);
    if (!candidate) continue;
    mentions.set(JSON.stringify(candidate.mention), candidate.mention);
    end = index + at.length + candidate.length;
  }
  return [...mentions.values()];
}

function readMention(
  rest: string,
  before: string | undefined,
  exists: (path: string) => boolean,
): Candidate | undefined {
  if (/^https?:\/\//i.test(rest)) return readUrl(rest);
  if (/^diff(?![\w/-]|\.\w)/.test(rest)) return { mention: { kind: "diff" }, length: 4 };
  // In "@my docs/a.md", the quote opens before the @.
  const enclosed = before === '"' || before === "'" ? pathCandidates(before + rest).slice(0, 1) : [];
  const candidates = pathCandidates(rest);
  const found = [...enclosed, ...candidates].find(({ mention }) => exists(mention.path));
  if (found) return found;
  if (QUOTED.test(rest)) return /[./]\w/.test(candidates[0]?.mention.path ?? "") ? candidates[0] : undefined;
  return candidates.find(({ mention }) => !mention.path.includes("(") && looksLikePath(mention.path, exists));
}

function looksLikePath(path: string, exists: (path: string) => boolean): boolean {
  if (FILE_EXTENSION.test(path) || /^(\.\.?|~)\/.*[\p{L}\p{N}_]$|[\p{L}\p{N}_]\/$/u.test(path)) return true;
  const folder = /^(.+)\/[\p{L}\p{N}_.-]*[\p{L}\p{N}_]$/u.exec(path)?.[1];
  return folder !== undefined && folder !== "types" && exists(`${folder}/`);
}

function readDroppedImage(rest: string, exists: (path: string) => boolean): Candidate | undefined {
  const candidates = pathCandidates(rest);
  // Some terminals paste a path without escaping its spaces.
  const bare = /^[^\n]*?\.(?:png|jpe?g|gif|webp)\b/i.exec(rest.slice(0, 500))?.[0];
  if (bare) candidates.push({ mention: pathMention(bare), length: bare.length });
  const found = candidates.find(({ mention }) => IMAGE.test(mention.path) && exists(mention.path));
  return found && { ...found, mention: { ...found.mention, dropped: true } };
}

/** Leaves out trailing punctuation, and a closing bracket that the address did not open. */
function readUrl(rest: string): Candidate {
  const [address = ""] = /^(?:\([^\s()]*\)|\[[^\s[\]]*\]|[^\s<>"`()[\]，。])+/.exec(rest) ?? [];
  const url = address.replace(/[.,;:!?'*”’»]+$/, "");
  return { mention: { kind: "url", url }, length: url.length };
}

/** The paths that the text could start with, longest first. */
function pathCandidates(rest: string): (Candidate & { mention: PathMention })[] {
  const quoted = QUOTED.exec(rest);
  if (quoted) {
    const path = quoted[1] ?? quoted[2]?.replaceAll("'\\''", "'") ?? quoted[3] ?? "";
    const lines = /^:\d+(?:[-–]\d+)?/.exec(rest.slice(quoted[0].length))?.[0] ?? "";
    return [{ mention: pathMention(path + lines), length: quoted[0].length + lines.length }];
  }
  const word = WORD.exec(rest)?.[0] ?? "";
  const breaks: number[] = [];
  for (const { index } of word.matchAll(BREAK)) if (breaks.push(index) === MAX_READINGS) break;
  return [word.length, ...breaks.reverse()]
    .map((length) => ({ mention: pathMention(word.slice(0, length).replace(/\\(.)/g, "$1")), length }))
    .filter(({ mention }) => /[^./]|^\.\/$/.test(mention.path));
}

function pathMention(text: string): PathMention {
  const lines = LINES.exec(text);
  const path = fromFileUrl(text.slice(0, lines?.index));
  if (!lines) return { kind: "path", path };
  const ends = [Number(lines[1]), Number(lines[2] ?? lines[1])].map((line) => Math.max(1, line));
  return { kind: "path", path, lines: { first: Math.min(...ends), last: Math.max(...ends) } };
}

function fromFileUrl(path: string): string {
  try {
    return path.startsWith("file://") ? fileURLToPath(path) : path;
  } catch {
    return path;
  }
}
