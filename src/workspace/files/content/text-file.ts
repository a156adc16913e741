import { createHash } from "node:crypto";
import fs from "node:fs";
import { FileError } from "../errors.ts";
import { entryAt } from "../paths.ts";
import { type Codec, codecFor } from "./codec.ts";
import { viewOf } from "./view.ts";

/** A larger file is never held in memory: it can be paged, but not edited. */
const MAX_TEXT_BYTES = 16 * 1024 * 1024;
const HEAD_BYTES = 65_536;

export interface TextFile {
  kind: "text";
  codec: Codec;
  /** Exactly what the file holds, with its BOM and line ends. */
  raw: string;
  /** What the model is shown. */
  view: string;
  /** The hash of the view, so that saving an editor's buffer does not count as a change. */
  hash: string;
  /** The text is an editor's, and differs from the disk's. */
  unsaved?: boolean;
}

export type Content =
  | TextFile
  | { kind: "huge"; size: number; codec: Codec; file: string }
  | { kind: "binary"; size: number }
  | { kind: "missing" | "folder" | "special" };

export function textFile(raw: string, codec: Codec): TextFile {
  const view = viewOf(raw);
  return { kind: "text", codec, raw, view, hash: createHash("sha256").update(view).digest("hex").slice(0, 16) };
}

/** What is at a link-free path. Pipes and devices are never opened. */
export function readContent(file: string): Content {
  const entry = entryAt(file);
  if (!entry) return { kind: "missing" };
  if (!entry.isFile()) return { kind: entry.isDirectory() ? "folder" : "special" };
  const { size } = entry;
  const huge = size > MAX_TEXT_BYTES;
  const bytes = readStart(file, huge ? HEAD_BYTES : size);
  const codec = codecFor(bytes);
  if (!codec) return { kind: "binary", size };
  return huge ? { kind: "huge", size, codec, file } : textFile(codec.decode(bytes), codec);
}

/** A file's first bytes. If it has just been swapped for a pipe or a link, this neither blocks nor follows the link. */
export function readStart(file: string, length: number): Buffer {
  const fd = fs.openSync(file, fs.constants.O_RDONLY | fs.constants.O_NONBLOCK | fs.constants.O_NOFOLLOW);
  try {
    const bytes = Buffer.allocUnsafe(length);
    let filled = 0;
    for (let read = -1; read !== 0 && filled < length; filled += read) {
      read = fs.readSync(fd, bytes, filled, length - filled, filled);
    }
    return bytes.subarray(0, filled);
  } finally {
    fs.closeSync(fd);
  }
}

/** Why a file tool cannot work on this content. */
export function notText(path: string, content: Exclude<Content, TextFile>): FileError {
  switch (content.kind) {
    case "missing":
      return new FileError(`${path} does not exist. Find the right path with list_files.`);
    case "folder":
      return new FileError(`${path} is a folder. See what it holds with list_files.`);
    case "special":
      return new FileError(`${path} is a pipe, a socket or a device, not a file.`);
    case "binary":
      return new FileError(`${path} is a binary file (${sizeInWords(content.size)}). Use run_command on it.`);
    case "huge":
      return new FileError(
        `${path} is too large to change (${sizeInWords(content.size)}; the limit is ${sizeInWords(MAX_TEXT_BYTES)}). Use run_command on it.`,
      );
  }
}

export function sizeInWords(bytes: number): string {
  if (bytes < 1024) return `${bytes} bytes`;
  return bytes < 1024 ** 2 ? `${Math.round(bytes / 1024)} KB` : `${Math.round(bytes / 1024 ** 2)} MB`;
}
