import { join } from "node:path";
import { setImmediate } from "node:timers/promises";
import { isSecret } from "../../files/access/secrets.ts";
import { entriesOf, statOf } from "../paths.ts";

/** The search is breadth-first, and stops after this many folders. */
const MAX_FOLDERS = 20_000;
const FOLDERS_AT_A_TIME = 250;
/** Folders of installed packages and caches: large, and not where people keep repositories or secrets. */
const SKIPPED = new Set(["node_modules", "site-packages", "__pycache__"]);
/** A listing is not cached if its folder changed this recently: a second change could leave the same timestamp. */
const SETTLED_MS = 20;

/** Absolute paths in the project. */
export interface SensitivePaths {
  gits: string[];
  secrets: string[];
}

interface Listing extends SensitivePaths {
  changed: number;
  folders: string[];
}

/** Finds a project's `.git` entries and secret files. After the first time it reads only the folders that changed. */
export class Survey {
  readonly #listings = new Map<string, Listing>();

  constructor(
    private readonly root: string,
    private readonly state: string,
  ) {}

  async sensitivePaths(): Promise<SensitivePaths> {
    const found: SensitivePaths = { gits: [], secrets: [] };
    const folders = [this.root];
    for (const [index, folder] of folders.entries()) {
      if (index % FOLDERS_AT_A_TIME === FOLDERS_AT_A_TIME - 1) await setImmediate();
      const listing = this.#list(folder);
      if (!listing) continue;
      found.gits.push(...listing.gits);
      found.secrets.push(...listing.secrets);
      folders.push(...listing.folders.slice(0, MAX_FOLDERS - folders.length));
    }
    return found;
  }

  #list(folder: string): Listing | undefined {
    const changed = statOf(folder)?.ctimeMs;
    if (changed === undefined) return undefined;
    const known = this.#listings.get(folder);
    if (known?.changed === changed) return known;
    const settled = Date.now() - changed > SETTLED_MS;
    const listing: Listing = { changed, gits: [], secrets: [], folders: [] };
    for (const entry of entriesOf(folder)) {
      const path = join(folder, entry.name);
      if (entry.name === ".git") listing.gits.push(path);
      else if (!entry.isDirectory())
        listing.secrets.push(...(isSecret(path.slice(this.root.length + 1)) ? [path] : []));
      else if (!SKIPPED.has(entry.name) && path !== this.state) listing.folders.push(path);
    }
    if (settled) this.#listings.set(folder, listing);
    return listing;
  }
}
