import {
  accessSync,
  constants,
  type Dirent,
  readdirSync,
  readFileSync,
  realpathSync,
  type Stats,
  statSync,
} from "node:fs";
import { delimiter, dirname, isAbsolute, join } from "node:path";
import type { Env } from "../../system/env.ts";
import { within } from "../files/paths.ts";

const USUAL_PATH = "/usr/local/bin:/usr/bin:/bin";

/** Whether `path` is `folder` or lies under it. Both are absolute and normal. */
export function isWithin(folder: string, path: string): boolean {
  return within(folder, path) !== undefined;
}

/** The folders above `path` and below `top`, outermost first. */
export function foldersBetween(top: string, path: string): string[] {
  const parent = dirname(path);
  return parent === top || parent === path || !isWithin(top, parent) ? [] : [...foldersBetween(top, parent), parent];
}

/** `undefined` where the path is missing or out of reach. */
export function statOf(path: string): Stats | undefined {
  try {
    return statSync(path, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

/** Empty where the folder is missing or out of reach. */
export function entriesOf(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch {
    return [];
  }
}

/** Empty where the file is missing or out of reach. */
export function textOf(file: string): string {
  try {
    return readFileSync(file, "utf8");
  } catch {
    return "";
  }
}

/** The real paths of those that exist, each once. */
export function existing(paths: (string | undefined)[]): string[] {
  const found = paths.filter((path): path is string => path !== undefined && statOf(path) !== undefined);
  return [...new Set(found.map((path) => realpathSync.native(path)))];
}

/** The search path without the project's folders: a command could put a program there that Waymark would then run. */
export function trustedPath(env: Env, root: string): string[] {
  const folders = (env.PATH ?? USUAL_PATH).split(delimiter).filter(isAbsolute);
  // A link in the project can be pointed elsewhere later, so the name counts as well as where it leads.
  const inProject = (folder: string): boolean => [folder, ...existing([folder])].some((path) => isWithin(root, path));
  const trusted = root === "/" ? folders : folders.filter((folder) => !inProject(folder));
  // An empty `PATH` would stand for the current folder.
  return trusted.length > 0 ? trusted : USUAL_PATH.split(delimiter);
}

export function findProgram(name: string, folders: string[]): string | undefined {
  return folders.map((folder) => join(folder, name)).find(isProgram);
}

function isProgram(path: string): boolean {
  if (!statOf(path)?.isFile()) return false;
  try {
    accessSync(path, constants.X_OK);
    return true;
  } catch {
    return false;
  }
}

/** One shell word that stands for exactly this text. */
export function quote(text: string): string {
  return /^[\w@%+:,./-]+$/.test(text) ? text : `'${text.replaceAll("'", `'\\''`)}'`;
}
