import { compileGlob } from "./glob-matcher.ts";

/** A path or a glob as people write it. Whatever it matches, it matches everything below that too. */
export interface Glob {
  /** With forward slashes, and relative to the project. */
  pattern: string;
  /** The folders before the first wildcard, or the whole path where there is none. */
  base: string;
  literal: boolean;
  matches(path: string): boolean;
}

export interface GlobOptions {
  /** For what is forbidden: a plain name such as `dist` matches at any depth, and case does not count. */
  broad?: boolean;
}

/** `[id]`, `[...slug].tsx` and `[[lang]]` are names in web projects, while `[0-9]` and `*.[ch]` are wildcards. */
const BRACKETED_NAME = /^\[(?!(?:\w-\w)+\])[^*?]*\](?:\.|$)/;

export function readGlob(text: string, { broad = false }: GlobOptions = {}): Glob {
  const written = text.trim().replace(/\\(?=[\]()])|\\(?=\[[^\\\]]*\\\])(?<=^\\|[/[]\\)/g, "");
  const names = cleanPath(written).split("/").filter(Boolean);
  const anchored = names.length !== 1 || /^\.?[\\/]/.test(written);
  if (names.length === 0 || (!anchored && names[0] !== "**" && (broad || names.some(isWild)))) names.unshift("**");
  const wild = names.findIndex(isWild);
  const cased = (text: string): string => (broad ? text.toLowerCase() : text);
  const test = compileGlob(cased(`${names.map(escapeName).join("/")}/**`));
  return {
    pattern: names.join("/"),
    base: names.slice(0, wild < 0 ? undefined : wild).join("/"),
    literal: wild < 0,
    matches: (path) => test(cased(path.normalize("NFC").replace(/^(?:\.\/)+/, ""))),
  };
}

/** Whether `wide` is sure to match all that `narrow` does. */
export function covers(wide: Glob, narrow: Glob): boolean {
  if (wide.pattern === "**" || wide.pattern === narrow.pattern) return true;
  if (wide.pattern.startsWith("**/") && narrow.pattern.endsWith(wide.pattern.slice(2))) return true;
  return narrow.base !== "" && wide.matches(narrow.base);
}

/** Whether some path may match both. When in doubt, it may. */
export function mayIntersect(a: Glob, b: Glob): boolean {
  return reaches(a, b) || reaches(b, a);
}

function reaches(outer: Glob, inner: Glob): boolean {
  if (outer.base !== "" && !`${inner.base}/`.toLowerCase().startsWith(`${outer.base}/`.toLowerCase())) return false;
  const isFile = inner.literal && /[^/]\.[a-z]+$/i.test(inner.base);
  return outer.literal || !isFile || outer.matches(inner.base);
}

function cleanPath(path: string): string {
  const names: string[] = [];
  for (const name of path.normalize("NFC").split(/[\\/]/)) {
    if (name === ".." && names.length > 0 && names.at(-1) !== "..") names.pop();
    else if (name !== "" && name !== ".") names.push(name);
  }
  return names.join("/");
}

function isWild(name: string): boolean {
  return /[*?{]|[@+!]\(/.test(name) || (name.includes("[") && !BRACKETED_NAME.test(name));
}

function escapeName(name: string): string {
  return BRACKETED_NAME.test(name) ? name.replace(/[[\]]/g, "\\$&") : name;
}
