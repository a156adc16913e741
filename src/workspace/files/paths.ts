import fs from "node:fs";
import { dirname, isAbsolute, join, resolve } from "node:path";
import type { Env } from "../../system/env.ts";
import { codeOf, FileError } from "./errors.ts";

const MAX_LINKS = 40;
const MAX_PATH_LENGTH = 4096;

/** `path` relative to `folder` ("" for the folder itself), if it lies there. Both are absolute and normalised. */
export function within(folder: string, path: string): string | undefined {
  if (path === folder) return "";
  const prefix = folder.endsWith("/") ? folder : `${folder}/`;
  return path.startsWith(prefix) ? path.slice(prefix.length) : undefined;
}

/** An absolute path from one that is absolute, relative to `root`, or starts with `~`. */
export function absolutePath(path: string, root: string, env: Env): string {
  if (path.includes("\0")) throw new FileError("A path cannot hold a NUL character.");
  if (path.length > MAX_PATH_LENGTH) throw new FileError(`A path has at most ${MAX_PATH_LENGTH} characters.`);
  return env.HOME && /^~(\/|$)/.test(path) ? resolve(env.HOME, `.${path.slice(1)}`) : resolve(root, path);
}

/** `lstat`, with `undefined` for anything that is not there. */
export function entryAt(path: string): fs.Stats | undefined {
  try {
    return fs.lstatSync(path, { throwIfNoEntry: false });
  } catch (error) {
    if (codeOf(error) === "ENOTDIR") return undefined;
    throw error;
  }
}

/**
 * Where a path leads from the link-free folder `from`. Unlike `realpath`, it follows dangling links, allows parts that
 * do not exist yet, and takes a name in either Unicode form. `onDisk` says where each path is really kept.
 */
export function followLinks(from: string, path: string, onDisk = (kept: string): string => kept): string {
  const pending = path.split("/").reverse();
  let current = isAbsolute(path) ? "/" : from;
  let links = 0;
  for (let name = pending.pop(); name !== undefined; name = pending.pop()) {
    const spellings = [...new Set([name, name.normalize("NFC"), name.normalize("NFD")])];
    const candidates = spellings.map((spelling) => join(current, spelling));
    const existing = candidates.map((next) => ({ next, entry: entryAt(onDisk(next)) })).find(({ entry }) => entry);
    current = existing?.next ?? join(current, name);
    if (!existing?.entry?.isSymbolicLink()) continue;
    if (++links > MAX_LINKS) throw new FileError(`The links in ${path} form a loop.`);
    const target = fs.readlinkSync(onDisk(current));
    current = isAbsolute(target) ? "/" : dirname(current);
    pending.push(...target.split("/").reverse());
  }
  return current;
}

/** A link-free relative path in the case that the disk has, so that no change of case gets past a limit. */
export function trueCase(folder: string, path: string): string {
  if (path === "") return path;
  if (entryAt(join(folder, path))) return within(folder, fs.realpathSync.native(join(folder, path))) ?? path;
  const cut = path.lastIndexOf("/");
  return cut < 0 ? path : trueCase(folder, path.slice(0, cut)) + path.slice(cut);
}

/** The path with its links followed, or unchanged if they cannot be. */
export function realPath(path: string): string {
  try {
    return followLinks("/", resolve(path));
  } catch {
    return path;
  }
}
