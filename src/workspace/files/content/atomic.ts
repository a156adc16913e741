import { randomUUID } from "node:crypto";
import fs from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { isRunning } from "../../../system/processes.ts";
import { codeOf } from "../errors.ts";

/** The file may be written but not replaced: its folder is read-only, it has another owner, or it is a mount. */
const IRREPLACEABLE = ["EACCES", "EPERM", "EBUSY", "EINVAL"];
/** The part of the state folder that notes each write under way. */
const NOTES_FOLDER = "writing";
const TEMPORARY_NAME = /^\.waymark-(\d+)-[\da-f-]+\.tmp$/;

export interface WriteOptions {
  mode?: number;
  /** The state folder. With it, `removeLeftovers` can clean up after a kill. */
  state?: string;
  /** Called at the last moment before the file changes. If it throws, the file is left as it is. */
  confirm?(): void;
}

/**
 * Gives a file new bytes, or throws and leaves it as it was. It makes missing folders, writes through a symbolic link,
 * and keeps the owner, the hard links and, unless one is given, the mode.
 */
export function writeAtomic(path: string, content: Uint8Array | string, options: WriteOptions = {}): void {
  const bytes = typeof content === "string" ? Buffer.from(content) : content;
  const file = throughLinks(resolve(path));
  const old = fs.statSync(file, { throwIfNoEntry: false });
  if (old && !old.isFile()) throw new Error(`${path} is not a regular file.`);
  const firstNewFolder = fs.mkdirSync(dirname(file), { recursive: true });
  try {
    if (old && old.nlink > 1) overwrite(file, bytes, options);
    else withTemporary(file, options.state, (temporary) => replace(file, temporary, bytes, options, old));
  } catch (error) {
    if (firstNewFolder) removeEmptyFolders(dirname(file), firstNewFolder);
    if (!old || !IRREPLACEABLE.includes(codeOf(error))) throw error;
    overwrite(file, bytes, options);
  }
}

/** Removes the temporary files of writers that were killed. What cannot be removed now waits for the next call. */
export function removeLeftovers(state: string): void {
  const notes = join(state, NOTES_FOLDER);
  for (const name of fs.existsSync(notes) ? fs.readdirSync(notes) : []) {
    const writer = Number(TEMPORARY_NAME.exec(name)?.[1]);
    if (!writer || (writer !== process.pid && isRunning(writer))) continue;
    try {
      fs.rmSync(join(fs.readlinkSync(join(notes, name)), name), { force: true });
      fs.unlinkSync(join(notes, name));
    } catch {}
  }
}

/** Unlike `realpath`, this also follows a link whose target does not exist yet. */
function throughLinks(path: string): string {
  if (!fs.lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink()) return path;
  if (fs.statSync(path, { throwIfNoEntry: false })) return fs.realpathSync(path);
  return throughLinks(resolve(fs.realpathSync(dirname(path)), fs.readlinkSync(path)));
}

function withTemporary(file: string, state: string | undefined, use: (temporary: string) => void): void {
  const temporary = join(dirname(file), `.waymark-${process.pid}-${randomUUID()}.tmp`);
  const note = state && leaveNote(state, temporary);
  try {
    use(temporary);
  } finally {
    fs.rmSync(temporary, { force: true });
    if (note) fs.unlinkSync(note);
  }
}

/** The note is a link to the temporary file's folder, because a link is made whole or not at all. */
function leaveNote(state: string, temporary: string): string | undefined {
  const note = join(state, NOTES_FOLDER, basename(temporary));
  try {
    fs.mkdirSync(dirname(note), { recursive: true, mode: 0o700 });
    fs.symlinkSync(dirname(temporary), note);
    return note;
  } catch (error) {
    // The note only serves to tidy up, so a full state disk must not stop a write to another.
    if (["ENOSPC", "EDQUOT"].includes(codeOf(error))) return undefined;
    throw error;
  }
}

function replace(file: string, temporary: string, bytes: Uint8Array, options: WriteOptions, old?: fs.Stats): void {
  const finalMode = options.mode ?? old?.mode;
  const fd = fs.openSync(temporary, "wx", finalMode === undefined ? 0o666 : 0o600);
  try {
    fs.writeFileSync(fd, bytes);
    const made = fs.fstatSync(fd);
    if (old && (old.uid !== made.uid || old.gid !== made.gid)) fs.fchownSync(fd, old.uid, old.gid);
    if (finalMode !== undefined) fs.fchmodSync(fd, finalMode & 0o7777);
    fs.fsyncSync(fd);
  } finally {
    fs.closeSync(fd);
  }
  options.confirm?.();
  fs.renameSync(temporary, file);
}

/** Writes in place. The file grows first, so that a full disk shows before any old byte is touched. */
function overwrite(file: string, bytes: Uint8Array, { mode, confirm }: WriteOptions): void {
  confirm?.();
  const fd = fs.openSync(file, "r+");
  try {
    const { size } = fs.fstatSync(fd);
    try {
      writeRange(fd, bytes, size, bytes.length);
    } catch (error) {
      fs.ftruncateSync(fd, size);
      throw error;
    }
    writeRange(fd, bytes, 0, Math.min(size, bytes.length));
    fs.ftruncateSync(fd, bytes.length);
    if (mode !== undefined) fs.fchmodSync(fd, mode & 0o7777);
    fs.fsyncSync(fd);
  } finally {
    fs.closeSync(fd);
  }
}

function writeRange(fd: number, bytes: Uint8Array, start: number, end: number): void {
  for (let at = start; at < end; ) at += fs.writeSync(fd, bytes, at, end - at, at);
}

function removeEmptyFolders(innermost: string, outermost: string): void {
  for (let folder = innermost; folder.startsWith(outermost); folder = dirname(folder)) {
    if (fs.readdirSync(folder).length > 0) return;
    fs.rmdirSync(folder);
  }
}
