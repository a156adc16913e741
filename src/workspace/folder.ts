import type { Condition } from "../engine/run/fence.ts";
import { entryAt } from "./files/paths.ts";

/** A condition that fails once this path no longer leads to the folder that is there now. */
export function watchFolder(root: string): Condition {
  const inodeNow = (): number | undefined => entryAt(root)?.ino;
  const inode = inodeNow();
  return () =>
    inode !== undefined && inodeNow() === inode
      ? undefined
      : `The project's folder ${root} has been moved, renamed or removed, so nothing more was changed. Start Waymark in its new place: its sessions follow it, and \`waymark resume\` goes on.`;
}
