import { foldersBetween, isWithin } from "../../paths.ts";

/** One part of the file system that a command sees. A source is a path in the holder. */
export type Mount =
  | { kind: "write" | "read"; source: string; target: string }
  /** An empty folder that cannot be written. */
  | { kind: "empty" | "dev" | "proc"; target: string };

/** Bubblewrap's arguments for these mounts. A deeper one lies over a shallower, and at one path the later wins. */
export function mountArguments(mounts: Mount[]): string[] {
  const winners = [...new Map(mounts.map((mount) => [mount.target, mount])).values()];
  const ordered = winners.sort((a, b) => a.target.length - b.target.length);
  // An empty folder is made read-only last, since deeper mounts need their mount points created in it.
  const seals = ordered.filter(({ kind }) => kind === "empty").flatMap(({ target }) => ["--remount-ro", target]);
  return [...ordered.flatMap(argumentsOf), ...seals];
}

function argumentsOf(mount: Mount): string[] {
  switch (mount.kind) {
    case "write":
      return ["--bind", mount.source, mount.target];
    case "read":
      return ["--ro-bind", mount.source, mount.target];
    case "empty":
      return ["--tmpfs", mount.target];
    case "dev":
    case "proc":
      return [`--${mount.kind}`, mount.target];
  }
}

/**
 * Arguments that stop the folders between the project and these paths from being renamed, which would carry a `.git`
 * away. The kernel refuses to rename a mount point even when another mount covers it. So these go under the project's
 * mount, where they put no file-system boundary in a command's way.
 */
export function pinArguments(root: string, paths: string[]): string[] {
  const folders = new Set(paths.flatMap((path) => foldersBetween(root, path)));
  return [...folders].flatMap((folder) => ["--ro-bind", folder, folder]);
}

/**
 * The folders that lead to mounts inside the private `/tmp`. They are made afresh for each command, so that no command
 * can leave a link there for the next one's mounts to follow.
 */
export function tmpParentMounts(mounts: Mount[]): Mount[] {
  const inside = mounts.filter(({ target }) => isWithin("/tmp", target));
  const folders = inside.flatMap(({ target }) => foldersBetween("/tmp", target).slice(0, 1));
  return folders.map((target) => ({ kind: "empty", target }));
}

/** The mount through which a path is seen. */
export function mountOver(mounts: Mount[], path: string): Mount | undefined {
  const over = mounts.filter(({ target }) => isWithin(target, path));
  return over.sort((a, b) => a.target.length - b.target.length).at(-1);
}
