import { exactList } from "../../text/display.ts";
import type { Limits } from "../plan.ts";
import { covers, type Glob, type GlobOptions, readGlob } from "./globs.ts";

/** A list of globs, in which one that starts with `!` is an exception to the others. */
interface Area {
  globs: Glob[];
  exceptions: Glob[];
}

const LABELS: [keyof Limits, string][] = [
  ["only", "Write only"],
  ["never", "Never write"],
  ["never_run", "Never run"],
  ["outside", "Run outside the sandbox"],
];

/** One command can change thousands of files, so each list is compiled once. */
const areas = new WeakMap<Limits, { only: Area; never: Area }>();

/** Which limit bars this path, or `undefined` if all allow it. The path is relative to the project, with `/`. */
export function whyNotWritable(path: string, limits: Limits[]): string | undefined {
  for (const set of limits) {
    const { only, never } = areasOf(set);
    if (includes(never, path)) return `${path} may not be written: the limits say never ${set.never?.join(", ")}.`;
    if (!includes(only, path)) return `${path} may not be written: the limits say only ${set.only?.join(", ")}.`;
  }
  return undefined;
}

/** The same for one set of limits, without the cost of saying why. */
export function allows(limits: Limits, path: string): boolean {
  const { only, never } = areasOf(limits);
  return !includes(never, path) && includes(only, path);
}

/** Whether `now` may allow anything that `was` did not. When in doubt, it does. */
export function widens(was: Limits, now: Limits): boolean {
  const before = areasOf(was);
  const after = areasOf(now);
  return !(
    contains(before.only, after.only) &&
    contains(after.never, before.never) &&
    coversCommands(now.never_run, was.never_run) &&
    // The user consented to each prefix exactly as shown, so any new one counts as wider, even a longer form of an old
    // one.
    (now.outside ?? []).every((prefix) => was.outside?.includes(prefix))
  );
}

/** `!(a|b)` is a wildcard, not an exception. */
export function isException(glob: string): boolean {
  return /^![^(]/.test(glob);
}

/** A line for each limit that is set. */
export function describeLimits(limits: Limits): string[] {
  return LABELS.flatMap(([key, label]) => (limits[key]?.length ? [`${label}: ${exactList(limits[key])}`] : []));
}

function areasOf(limits: Limits): { only: Area; never: Area } {
  const known = areas.get(limits);
  if (known) return known;
  const only = readArea(limits.only, { broad: false });
  if (only.globs.length === 0) only.globs.push(readGlob("**"));
  const compiled = { only, never: readArea(limits.never, { broad: true }) };
  areas.set(limits, compiled);
  return compiled;
}

function readArea(list: string[] | undefined, options: GlobOptions): Area {
  const area: Area = { globs: [], exceptions: [] };
  for (const text of list ?? []) {
    if (isException(text)) area.exceptions.push(readGlob(text.slice(1), { broad: !options.broad }));
    else area.globs.push(readGlob(text, options));
  }
  return area;
}

function includes({ globs, exceptions }: Area, path: string): boolean {
  return globs.some((glob) => glob.matches(path)) && !exceptions.some((glob) => glob.matches(path));
}

function contains(wide: Area, narrow: Area): boolean {
  if (narrow.globs.length === 0) return true;
  return coversAll(wide.globs, narrow.globs) && coversAll(narrow.exceptions, wide.exceptions);
}

function coversAll(wide: Glob[], narrow: Glob[]): boolean {
  return narrow.every((glob) => wide.some((other) => covers(other, glob)));
}

function coversCommands(wide: string[] = [], narrow: string[] = []): boolean {
  const words = (prefix: string): string => `${prefix.trim().split(/\s+/).join(" ")} `;
  return narrow.every((prefix) => wide.some((other) => words(prefix).startsWith(words(other))));
}
