import { join, resolve } from "node:path";
import { isException } from "../../../plan/limits/limits.ts";
import type { Limits } from "../../../plan/plan.ts";
import type { Env } from "../../../system/env.ts";
import { entryAt, realPath, within } from "../paths.ts";

/** Where the globs of limits are looked up. `root` is the project's real path. */
interface Place {
  root: string;
  env: Env;
}

/**
 * The limits in the spellings that a changed file has: relative to the project, and behind any link that they name.
 * A glob that allows something follows a link only where the user has `justGiven` it. Later, a command may have made
 * that link, and could widen the limits with it.
 */
export function locateLimits(
  limits: Limits,
  place: Place,
  { justGiven = false } = {},
): { limits: Limits; warnings: string[] } {
  const warnings: string[] = [];
  const locate = (key: "only" | "never", item: string): string[] => {
    const sign = isException(item) ? "!" : "";
    const forbids = (key === "never") === (sign === "");
    const glob = fromProject(item.slice(sign.length), place);
    if (glob === undefined) {
      warnings.push(`The limit ${key} ${item} matches nothing: there is no such path in the project, ${place.root}.`);
      return [item];
    }
    const target = behindLinks(glob, place.root);
    // What is forbidden is looked up again at each use, so that is not stored.
    const follows = forbids !== justGiven;
    if (target && !forbids && !justGiven && !limits[key]?.includes(sign + target))
      warnings.push(`The limit ${key} ${item} leads through a link, and does not allow ${target}. Name that as well.`);
    return [glob, ...(target && follows ? [target] : [])].map((spelling) => sign + spelling);
  };
  const list = (key: "only" | "never"): Limits =>
    limits[key] ? { [key]: [...new Set(limits[key].flatMap((item) => locate(key, item)))] } : {};
  return { limits: { ...limits, ...list("only"), ...list("never") }, warnings };
}

/** The glob relative to the project, or `undefined` where it lies elsewhere. */
function fromProject(glob: string, { root, env }: Place): string | undefined {
  if (env.HOME && /^~(\/|$)/.test(glob)) return fromTop(resolve(env.HOME, `.${glob.slice(1)}`), root);
  if (/^(\.\/)*\.\.(\/|$)/.test(glob)) return fromTop(resolve(root, glob), root);
  if (!glob.startsWith("/")) return glob;
  // As in a `.gitignore`, `/dist` and `/src/*.ts` start at the project's top.
  const [first = "", ...rest] = glob.split("/").filter(Boolean);
  const located = rest.length > 0 ? fromTop(resolve(glob), root) : undefined;
  const exists = (path: string): boolean => entryAt(join(root, path.replace(/[^/]*[*?{].*/s, ""))) !== undefined;
  if (located !== undefined && (!exists(first) || (!exists(glob) && located !== "**"))) return located;
  return rest.every((name) => name === "**") || exists(first) ? glob : undefined;
}

/** Follows links until the path is inside the project. A folder that holds the project stands for all of it. */
function fromTop(absolute: string, root: string): string | undefined {
  const names = absolute.split("/");
  for (let length = 1; length <= names.length; length++) {
    const inside = within(root, realPath(join("/", ...names.slice(0, length))));
    if (inside === undefined) continue;
    const path = join(inside, ...names.slice(length));
    return path === "." || path === "**" ? "**" : `./${path}`;
  }
  const [above = "", below] = absolute.split(/\/(?=\*\*(?:\/|$))(.*)/s);
  return within(realPath(above || "/"), root) === undefined ? undefined : (below ?? "**");
}

/** Where a glob leads in the project, if a link on its way makes that another place. */
function behindLinks(glob: string, root: string): string | undefined {
  const written = join(root, glob.replace(/\/+$/, ""));
  const real = realPath(written);
  const inside = real.normalize("NFC") === written.normalize("NFC") ? undefined : within(root, real);
  return inside ? `./${inside}` : undefined;
}
