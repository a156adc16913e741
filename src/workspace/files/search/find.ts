import type { Snapshot } from "fuzzysort";
import type { Env } from "../../../system/env.ts";
import { Layout } from "../access/layout.ts";

const FRESH_FOR_MS = 5000;

interface Index {
  /** Shallow paths first. */
  paths: string[];
  search(query: string, limit: number): string[];
}

/** Fuzzy search of a project's files and folders (those end in `/`). One listing serves a burst of keystrokes. */
export function pathFinder(root: string, env: Env = process.env): (query: string, limit?: number) => Promise<string[]> {
  let index: Promise<Index> | undefined;
  return async (query, limit = 20) => {
    index ??= buildIndex(new Layout({ root, env })).finally(() => {
      setTimeout(() => {
        index = undefined;
      }, FRESH_FOR_MS).unref();
    });
    const { paths, search } = await index;
    const wanted = query.trim().replace(/^\.\//, "");
    if (limit < 1) return [];
    if (wanted === "") return paths.slice(0, limit);
    // For a query that ends in `/`, the folder's contents come before fuzzy matches.
    const inside = wanted.endsWith("/") ? paths.filter((path) => path.startsWith(wanted)) : [];
    return inside.length > 0 ? inside.slice(0, limit) : search(wanted, limit);
  };
}

async function buildIndex(layout: Layout): Promise<Index> {
  const [{ default: fuzzysort }, { filesIn }] = await Promise.all([import("fuzzysort"), import("./list.ts")]);
  const paths = withFolders(await filesIn(layout, layout.locate("")));
  let targets: Snapshot | undefined;
  const search = (query: string, limit: number): string[] => {
    targets ??= fuzzysort.snapshot(paths);
    return fuzzysort.go(query, targets, { limit, threshold: 0 }).map(({ target }) => target);
  };
  return { paths, search };
}

function withFolders(files: string[]): string[] {
  const levels: Set<string>[] = [];
  for (const file of files) {
    for (let depth = 0, end = 0; end < file.length; depth++) {
      end = file.indexOf("/", end) + 1 || file.length;
      levels[depth] = (levels[depth] ?? new Set()).add(file.slice(0, end));
    }
  }
  return levels.flatMap((level) => [...level]);
}
