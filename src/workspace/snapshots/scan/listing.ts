import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { WaymarkError } from "../../../text/errors.ts";
import { count } from "../../../text/text.ts";
import { isProjectPath, splitNames } from "../names.ts";
import type { Disk } from "./disk.ts";
import { exactPattern, type IgnoreRules } from "./ignore-rules.ts";
import { watchlist } from "./watchlist.ts";

const MAX_FILES = 500_000;

/** The files through which git is told what to watch and what to ignore. */
export interface Watch {
  index: string;
  ignoreFile: string;
  rules: IgnoreRules;
}

export interface Listing {
  paths: string[];
  /** Nested repositories that the watchlist did not reach into. Their files are among the paths. */
  repositories: string[];
}

export async function lsFiles(disk: Disk, watch: Watch, options: string[]): Promise<string[]> {
  const state = watch.rules.state.map((folder) => `--exclude=${exactPattern(folder)}`);
  const call = { cwd: disk.dir, index: watch.index, config: { "core.excludesFile": watch.ignoreFile } };
  return splitNames(await disk.store.list(["ls-files", "-z", "--exclude-standard", ...state, ...options], call));
}

/**
 * The watched files that may have changed, and all other files that are not ignored. It usually takes one git process.
 */
export async function listUnwatched(disk: Disk, watch: Watch): Promise<Listing> {
  const listing: Listing = { paths: [], repositories: [] };
  let names = await lsFiles(disk, watch, ["--modified", "--others"]);
  for (;;) {
    const nested = names.filter((name) => name.endsWith("/"));
    listing.paths = listing.paths.concat(names.filter(isProjectPath));
    if (listing.paths.length > MAX_FILES) throw tooManyFiles();
    if (nested.length === 0) return listing;
    listing.repositories.push(...nested);
    names = await listInside(disk, watch, listing.repositories);
    names = names.filter((name) => nested.some((folder) => name.startsWith(folder) && name !== folder));
  }
}

/** git stops at a nested repository unless its index has a path inside, so it is given one. */
function listInside(disk: Disk, watch: Watch, repositories: string[]): Promise<string[]> {
  return disk.store.withScratch((scratch) => {
    const index = join(scratch, "index");
    writeFileSync(index, watchlist(repositories.map((folder) => ({ path: `${folder}.waymark-placeholder` }))));
    return lsFiles(disk, { ...watch, index }, ["--others"]);
  });
}

function tooManyFiles(): WaymarkError {
  return new WaymarkError(
    "invalid",
    `The project has more than ${count(MAX_FILES, "file")}, too many to snapshot. Name its largest folders in .gitignore, or work in a subfolder.`,
  );
}
