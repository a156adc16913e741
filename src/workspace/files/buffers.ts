import { isVersionOf } from "../snapshots/versions.ts";
import { UTF8 } from "./content/codec.ts";
import { type Content, type TextFile, textFile } from "./content/text-file.ts";
import { rewritten } from "./content/view.ts";
import { FileError } from "./errors.ts";

/** An editor's unsaved text. Paths are absolute. */
export interface EditorBuffers {
  read(path: string): Promise<string | undefined>;
  save?(path: string): Promise<void>;
  write?(path: string, text: string): Promise<void>;
}

/** What the project's files have held, by relative path. A buffer that holds one of these lags behind the disk. */
export interface PastContents {
  /** The hashes of what the file tools have read or replaced. They add to it. */
  hashes: Map<string, Set<string>>;
  /** The snapshots' versions, which also cover what commands and undo have replaced. */
  versions?(path: string): string[];
}

export function remember({ hashes }: PastContents, path: string, { hash }: TextFile): void {
  hashes.set(path, (hashes.get(path) ?? new Set<string>()).add(hash));
}

/** The buffer as a file, if it holds text that is not on disk and never was. */
export function unsavedIn(buffer: string, saved: Content, path: string, past: PastContents): TextFile | undefined {
  if (saved.kind === "text") remember(past, path, saved);
  else if (saved.kind !== "missing" || buffer === "") return undefined;
  const asFile = (text: string): TextFile =>
    saved.kind === "text" ? textFile(rewritten(saved, text), saved.codec) : textFile(text, UTF8);
  const file = asFile(buffer);
  // Some editors leave out the final line end of a buffer that has no edits.
  const wasSaved = [file, asFile(`${buffer}\n`)].some((one) => wasOnDisk(one, path, past));
  return wasSaved ? undefined : { ...file, unsaved: true };
}

function wasOnDisk({ hash, raw, codec }: TextFile, path: string, { hashes, versions }: PastContents): boolean {
  try {
    return hashes.get(path)?.has(hash) || isVersionOf(codec.encode(raw), versions?.(path) ?? []);
  } catch (error) {
    // Text that the file's encoding cannot hold was never in it.
    if (error instanceof FileError) return false;
    throw error;
  }
}
