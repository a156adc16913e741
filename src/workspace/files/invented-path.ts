import { dirname, isAbsolute, normalize } from "node:path";
import type { Layout } from "./access/layout.ts";
import { entryAt, within } from "./paths.ts";

/**
 * The project's path that a made-up one such as `/path/to/src/a.js` stands for: its longest ending that is
 * `named`, or that exists. A path into a folder that really is there, such as `/tmp`, is taken at its word.
 */
export function pathMeant(
  layout: Layout,
  path: string,
  { named, orExisting }: { named: string[]; orExisting: boolean },
): string | undefined {
  const fits = (ending: string): boolean =>
    named.includes(ending) || (orExisting && !!entryAt(layout.locate(ending).source));
  const absolute = normalize(path);
  if (!isAbsolute(absolute) || within(layout.root, absolute) !== undefined) return undefined;
  try {
    if (entryAt(absolute) || (dirname(absolute) !== "/" && entryAt(dirname(absolute)))) return undefined;
    const names = absolute.split("/").slice(1);
    return names.map((_, start) => names.slice(start).join("/")).find((ending) => ending !== "" && fits(ending));
  } catch {
    // The tool says what is wrong with a path that cannot even be looked at.
    return undefined;
  }
}
