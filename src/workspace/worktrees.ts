import { basename, dirname, join, relative, resolve } from "node:path";
import { checkoutOf } from "./files/access/git-folders.ts";
import { realPath } from "./files/paths.ts";
import { entriesOf, statOf, textOf } from "./shell/paths.ts";

/** One project's folder in each of a repository's worktrees. */
export interface Worktrees {
  /** In the main checkout, or in a bare repository's own folder. */
  main: string;
  linked: string[];
}

/**
 * A worktree counts only where it and the repository name each other. A `.git` file alone proves nothing: one that
 * came in an archive could name any repository, to get its grants.
 */
export function worktreesOf(root: string): Worktrees {
  const alone = { main: root, linked: [] };
  const checkout = checkoutOf(root);
  if (checkout === undefined) return alone;
  const dotGit = join(checkout, ".git");
  const isMain = statOf(dotGit)?.isDirectory();
  const repository = isMain ? dotGit : dirname(dirname(pointerIn(dotGit) ?? "/"));
  const linked = statOf(join(repository, "HEAD")) ? linkedCheckouts(repository) : [];
  if (!isMain && !linked.includes(checkout)) return alone;
  const place = (top: string): string => join(top, relative(checkout, root));
  return { main: place(basename(repository) === ".git" ? dirname(repository) : repository), linked: linked.map(place) };
}

function linkedCheckouts(repository: string): string[] {
  return entriesOf(join(repository, "worktrees")).flatMap(({ name }) => {
    const store = join(repository, "worktrees", name);
    const dotGit = pointerIn(join(store, "gitdir"));
    return dotGit !== undefined && pointerIn(dotGit) === store ? [dirname(dotGit)] : [];
  });
}

function pointerIn(file: string): string | undefined {
  const path =
    statOf(file)?.isFile() &&
    textOf(file)
      .replace(/^gitdir: /, "")
      .trimEnd();
  return path ? realPath(resolve(dirname(file), path)) : undefined;
}
