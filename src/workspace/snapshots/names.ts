import { isUtf8 } from "node:buffer";

// File names are bytes. In one that is not UTF-8, each high byte is mapped to a lone surrogate, which survives JSON.
const STRAY = 0xdc00;
const STRAY_BYTE = /[\udc80-\udcff]/u;

export function decodeName(bytes: Buffer): string {
  if (isUtf8(bytes)) return bytes.toString();
  const decodePart = (part: string): string => {
    const raw = Buffer.from(part, "latin1");
    return isUtf8(raw) ? raw.toString() : String.fromCharCode(...[...raw].map((b) => (b < 0x80 ? b : STRAY + b)));
  };
  return bytes.toString("latin1").split("/").map(decodePart).join("/");
}

export function encodeName(name: string): Buffer {
  if (!STRAY_BYTE.test(name)) return Buffer.from(name);
  return Buffer.concat(
    [...name].map((char) => (STRAY_BYTE.test(char) ? Buffer.of(char.charCodeAt(0) - STRAY) : Buffer.from(char))),
  );
}

/** A project path as `node:fs` takes it. */
export function onDisk(dir: string, path: string): string | Buffer {
  return STRAY_BYTE.test(path) ? encodeName(`${dir}/${path}`) : `${dir}/${path}`;
}

/** Reads the output of a git command run with `-z`. */
export function splitNames(output: Buffer): string[] {
  if (isUtf8(output)) return output.toString().split("\0").slice(0, -1);
  const records = output.toString("latin1").split("\0").slice(0, -1);
  return records.map((record) => decodeName(Buffer.from(record, "latin1")));
}

/** Makes the input of a git command run with `-z`. */
export function joinNames(names: string[]): Buffer {
  return encodeName(names.map((name) => `${name}\0`).join(""));
}

/** The folders above a path, outermost first: `a` and `a/b` for `a/b/c`. */
export function foldersAbove(path: string): string[] {
  const folders: string[] = [];
  for (let end = path.indexOf("/"); end > 0; end = path.indexOf("/", end + 1)) folders.push(path.slice(0, end));
  return folders;
}

/** Whether this is a path that snapshots may read and write: inside the project, and in no `.git`. */
export function isProjectPath(path: string): boolean {
  return path.split("/").every((part) => !["", ".", "..", ".git"].includes(part.toLowerCase()));
}
