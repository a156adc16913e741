import type { Conflict } from "../../../engine/ports.ts";
import { compose, type FileChange } from "../../../session/changes.ts";
import { say, type Words, worded } from "../../../text/messages/index.ts";
import { NOT_KEPT } from "../errors.ts";
import type { Disk } from "../scan/disk.ts";
import { type ReadContent, readingContents } from "../store/contents.ts";
import type { ObjectStore } from "../store/object-store.ts";
import { isLink, isUnkept, partsOf, type Version, versionOf } from "../versions.ts";
import { merge } from "./merge.ts";
import { obstacles } from "./obstacles.ts";

type Outcome = { version: Version | null } | { conflict: Words };

const PRUNED = { conflict: say("conflict_pruned", { why: NOT_KEPT }) };

/** See `Workspace.rebase`. It returns one change for each file. */
export async function rebaseChanges(
  disk: Disk,
  wanted: FileChange[],
): Promise<{ changes: FileChange[]; conflicts: Conflict[] }> {
  const histories = new Map<string, FileChange[]>();
  for (const change of compose(wanted)) histories.set(change.path, [...(histories.get(change.path) ?? []), change]);
  const present = await disk.versions(histories.keys());
  const changes: FileChange[] = [];
  const conflicts: Conflict[] = [];
  await readingContents(disk.store, async (read) => {
    for (const [path, history] of histories) {
      const before = present.get(path) ?? null;
      const outcome = await rebaseFile(disk.store, read, before, history);
      if ("conflict" in outcome) conflicts.push({ path, ...worded("detail", outcome.conflict) });
      else if (outcome.version !== before) changes.push({ path, before, after: outcome.version });
    }
  });
  return { changes, conflicts: [...conflicts, ...obstacles(disk.dir, changes)] };
}

/** See `Workspace.replay`. */
export async function replayChanges(
  store: ObjectStore,
  version: Version | null,
  history: FileChange[],
): Promise<Version | null | undefined> {
  const outcome = await readingContents(store, (read) => rebaseHistory(store, read, version, history));
  return "version" in outcome ? outcome.version : undefined;
}

/**
 * Merging a change into its own result can alter the file again, so a receipt for each result is stored. When the work
 * is repeated after a crash, a file that has a receipt is left alone.
 */
async function rebaseFile(
  store: ObjectStore,
  read: ReadContent,
  now: Version | null,
  history: FileChange[],
): Promise<Outcome> {
  const receipt = (result: Version | null): Buffer => Buffer.from(JSON.stringify({ history, result }));
  if (now !== history[0]?.before && store.has(receipt(now))) return { version: now };
  const outcome = await rebaseHistory(store, read, now, history);
  if ("conflict" in outcome) return outcome;
  const { version } = outcome;
  if (version !== null && version !== now && !(await read(version))) return PRUNED;
  if (history.length > 1 || version !== history[0]?.after) store.put(receipt(version));
  return { version };
}

async function rebaseHistory(
  store: ObjectStore,
  read: ReadContent,
  now: Version | null,
  history: FileChange[],
): Promise<Outcome> {
  let version = now;
  for (const change of history) {
    const outcome = await rebaseChange(store, read, version, change);
    if ("conflict" in outcome) return outcome;
    version = outcome.version;
  }
  return { version };
}

async function rebaseChange(
  store: ObjectStore,
  read: ReadContent,
  now: Version | null,
  change: FileChange,
): Promise<Outcome> {
  const { before, after } = change;
  if (now === before || now === after) return { version: after };
  if (now === null) return { conflict: say("conflict_deleted") };
  if (after === null) return { conflict: say("conflict_changed") };
  if (before === null) return { conflict: say("conflict_name_taken") };
  if (isUnkept(now)) return { conflict: say("conflict_too_large") };
  const [base, ours, theirs] = [partsOf(before), partsOf(now), partsOf(after)];
  if ([base, ours, theirs].some(({ mode }) => isLink(mode))) return { conflict: say("conflict_link") };
  // Each permission bit that the change flips takes its new value; the others stay as they are now.
  const flipped = base.mode ^ theirs.mode;
  const mode = (ours.mode & ~flipped) | (theirs.mode & flipped);
  if (base.id === theirs.id) return { version: versionOf(mode, ours.id) };
  if (ours.id === base.id || ours.id === theirs.id) return { version: versionOf(mode, theirs.id) };
  const [baseBytes, ourBytes, theirBytes] = [await read(before), await read(now), await read(after)];
  if (!baseBytes || !ourBytes || !theirBytes) return PRUNED;
  const result = await merge(baseBytes, ourBytes, theirBytes);
  return "conflict" in result ? result : { version: versionOf(mode, store.put(result.merged)) };
}
