import { entriesOf } from "../paths.ts";
import type { Discarded } from "./sandbox.ts";

const MAX_LISTED = 20;

/** Reads the upper folder of an overlay, shallow paths first. The kernel notes a deletion there as a character device. */
export function discardedIn(upper: string): Discarded {
  const written: string[] = [];
  const deleted: string[] = [];
  const folders = [""];
  for (const folder of folders) {
    const entries = entriesOf(`${upper}/${folder}`);
    if (entries.length === 0 && folder !== "") written.push(folder);
    for (const entry of entries) {
      if (written.length + deleted.length >= MAX_LISTED) return { written, deleted, more: true };
      if (entry.isDirectory()) folders.push(`${folder}${entry.name}/`);
      else (entry.isCharacterDevice() ? deleted : written).push(folder + entry.name);
    }
  }
  return { written: written.slice(0, MAX_LISTED), deleted, more: written.length > MAX_LISTED };
}
