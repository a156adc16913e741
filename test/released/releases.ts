import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

/** One folder for each release, written by pin.ts and never edited. */
export const PINS = join(import.meta.dirname, "pins");

export function pinnedReleases() {
  return readdirSync(PINS).map((name) => ({ name, folder: join(PINS, name) }));
}

export function readManifest(root) {
  return JSON.parse(readFileSync(join(root, "package.json"), "utf8"));
}
