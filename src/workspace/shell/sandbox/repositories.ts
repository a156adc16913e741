import { dirname, join, resolve } from "node:path";
import { existing, foldersBetween, isWithin, statOf, textOf } from "../paths.ts";
import type { ShellConfig } from "./sandbox.ts";

const MAX_POINTER_BYTES = 8_192;

/**
 * What must stay read-only for the sake of these `.git` entries and those above the project: the entries, the folders
 * that they point to, and the work tree around the project, which git needs to see.
 */
export function repositoryPaths(gits: string[], { root, home }: ShellConfig): string[] {
  const around = foldersBetween("/", root).filter((folder) => statOf(join(folder, ".git")));
  const trees = around.filter((folder) => !isWithin(folder, home) && folder !== "/tmp");
  const entries = [...around.map((folder) => join(folder, ".git")), ...gits];
  // A command can write a `.git` file of its own, which must not make the folders that it names visible in the sandbox.
  const stores = entries.flatMap(storesOf).filter((store) => statOf(join(store, "HEAD")));
  const paths = existing([...trees, ...entries.filter(isGit), ...stores]);
  return paths.filter((path) => path !== root);
}

/** A link counts only where it leads to a repository. */
function isGit(entry: string): boolean {
  const [real] = existing([entry]);
  return real === entry || statOf(join(entry, "HEAD")) !== undefined;
}

/** The `.git` of a worktree or a submodule is a file that names its store, which may name a shared one. */
function storesOf(entry: string): string[] {
  const own = pointerIn(entry, "gitdir: ");
  const shared = own && pointerIn(join(own, "commondir"), "");
  return [own, shared].filter((store) => store !== undefined);
}

function pointerIn(file: string, label: string): string | undefined {
  const stat = statOf(file);
  if (!stat?.isFile() || stat.size > MAX_POINTER_BYTES) return undefined;
  const line = textOf(file).trimEnd();
  return line !== "" && line.startsWith(label) ? resolve(dirname(file), line.slice(label.length)) : undefined;
}
