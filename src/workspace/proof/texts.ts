import { readingContents } from "../snapshots/store/contents.ts";
import type { ObjectStore } from "../snapshots/store/object-store.ts";

/**
 * The text of a version, with one character for each byte, so that it can be written back exactly. It is empty for no
 * file. Only ASCII is ever looked for in it.
 */
export async function textOf(store: ObjectStore, version: string | null): Promise<string> {
  if (version === null) return "";
  return (await readingContents(store, (read) => read(version)))?.toString("latin1") ?? "";
}
