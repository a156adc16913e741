import { join } from "node:path";
import { realPath } from "../../workspace/files/paths.ts";
import { entriesOf, statOf } from "../../workspace/shell/paths.ts";
import type { Place } from "./places.ts";
import { isPresent, type Reader } from "./reader.ts";

const MAX_DEPTH = 5;

/** The Markdown files in a folder and below it. */
export function markdownIn(reader: Reader, place: Place): string[] {
  return walk(reader, place, (path) => /\.md$/i.test(path) && !statOf(path)?.isDirectory());
}

/** The folders of skills in a place. They may be sorted into further folders. */
export function skillFolders(reader: Reader, place: Place): string[] {
  return walk(reader, place, (path) => skillFileIn(path) !== undefined);
}

export function skillFileIn(folder: string): string | undefined {
  return ["SKILL.md", "skill.md", "Skill.md"].map((name) => join(folder, name)).find(isPresent);
}

/** A folder's entries in order, without hidden ones and installed packages. */
export function namesIn(folder: string): string[] {
  return entriesOf(folder)
    .map(({ name }) => name)
    .filter((name) => !name.startsWith(".") && name !== "node_modules" && name !== "__pycache__")
    .sort();
}

/** In order of name. A folder that is out of reach is not entered but returned, so that reading it tells the user why. */
function walk(reader: Reader, { path: start, owner }: Place, isWanted: (path: string) => boolean): string[] {
  const entered = new Set<string>();
  const visit = (path: string, depth: number): string[] => {
    if (depth > 0 && isWanted(path)) return [path];
    if (statOf(path)?.isFile()) return [];
    if (reader.refusalOf({ path, owner })) return [path];
    const real = realPath(path);
    if (entered.has(real) || depth > MAX_DEPTH) return [];
    entered.add(real);
    return namesIn(path).flatMap((name) => visit(join(path, name), depth + 1));
  };
  return isPresent(start) ? visit(start, 0) : [];
}
