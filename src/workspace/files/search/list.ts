import { basename } from "node:path";
import { compileGlob } from "../../../plan/limits/glob-matcher.ts";
import { count } from "../../../text/text.ts";
import type { Layout, Location } from "../access/layout.ts";
import { entryAt } from "../paths.ts";
import { ripgrep } from "./ripgrep.ts";

const MAX_FILES = 500_000;
const MAX_LINES = 300;
const MAX_CHARACTERS = 20_000;

/** The project paths of the files under a location that no ignore rule hides, sorted. */
export async function filesIn(layout: Layout, location: Location, signal?: AbortSignal): Promise<string[]> {
  const entry = entryAt(location.source);
  if (!entry?.isDirectory()) return entry ? [location.path] : [];
  const paths: string[] = [];
  await ripgrep(layout, location, {
    args: ["--files"],
    separator: "\0",
    take: (path) => paths.push(path) < MAX_FILES,
    signal,
  });
  return paths.sort();
}

/** The files that a glob, or the name of a folder, stands for. An ignored folder is entered where the glob names it. */
export async function filesMatching(layout: Layout, glob: string, signal?: AbortSignal): Promise<string[]> {
  const literal = layout.locate(glob);
  if (entryAt(literal.source)) return filesIn(layout, literal, signal);
  const names = literal.given.split("/");
  const wild = names.findIndex((_, depth) => !entryAt(layout.locate(names.slice(0, depth + 1).join("/")).source));
  const base = layout.locate(names.slice(0, wild).join("/"));
  const rest = names.slice(wild).join("/");
  const matches = wild === 0 ? globMatcher(rest) : compileGlob(rest);
  const paths = await filesIn(layout, base, signal);
  return paths.filter((path) => matches(base.path ? path.slice(base.path.length + 1) : path));
}

/** As in an ignore file, a glob with no slash matches names at any depth. A leading `!` negates it. */
export function globMatcher(glob: string): (path: string) => boolean {
  const negated = /^![^(]/.test(glob);
  const body = glob.slice(negated ? 1 : 0);
  const matches = compileGlob(body.replace(/^\.\//, ""));
  return (path) => matches(body.includes("/") ? path : basename(path)) !== negated;
}

/** One path a line. Where they are too many, deeper folders are folded into counts. */
export function formatPaths(paths: string[]): string {
  let lines = paths;
  if (paths.length > MAX_LINES) {
    let depth = sharedDepth(paths) + 1;
    lines = folded(paths, depth);
    for (let finer = folded(paths, ++depth); finer.length <= MAX_LINES; finer = folded(paths, ++depth)) lines = finer;
  }
  let length = 0;
  const shown = lines.slice(0, MAX_LINES).filter((line) => {
    length += line.length;
    return length <= MAX_CHARACTERS;
  });
  if (lines === paths && shown.length === paths.length) return paths.join("\n");
  const left = shown.length < lines.length ? `; ${count(lines.length - shown.length, "more line")} left out` : "";
  return `${shown.join("\n")}\n[${count(paths.length, "file")} in all${left}. Use a narrower glob to see more.]`;
}

/** How many leading folders all the paths share. They are sorted, so comparing the first and the last is enough. */
function sharedDepth(paths: string[]): number {
  const last = paths.at(-1)?.split("/") ?? [];
  return paths[0]?.split("/").findIndex((name, depth) => name !== last[depth]) ?? 0;
}

function folded(paths: string[], depth: number): string[] {
  const counts = new Map<string, number>();
  for (const path of paths) {
    const names = path.split("/");
    const key = names.length > depth ? `${names.slice(0, depth).join("/")}/` : path;
    counts.set(key, (counts.get(key) ?? 0) + 1);
  }
  return [...counts].map(([key, files]) => (key.endsWith("/") ? `${key} (${count(files, "file")})` : key));
}
