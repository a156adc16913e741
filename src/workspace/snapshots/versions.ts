import { blobId } from "./store/object-store.ts";

/** A version of a file is its mode in octal and the id of its bytes, as in `100600:2e65…`. A link's bytes are its target. */
export type Version = string;

const TYPE = 0o170000;
const LINK = 0o120000;
const UNKEPT = "unkept:";

export function versionOf(mode: number, id: string): Version {
  // A link's permissions mean nothing, and differ between systems.
  return `${(isLink(mode) ? LINK : mode).toString(8)}:${id}`;
}

export function partsOf(version: Version): { mode: number; id: string } {
  const [mode = "", id = ""] = version.split(":");
  return { mode: Number.parseInt(mode, 8), id };
}

/** Whether one of these versions has these bytes. */
export function isVersionOf(bytes: Buffer, versions: Version[]): boolean {
  return versions.map((version) => partsOf(version).id).includes(blobId(bytes));
}

export function isLink(mode: number): boolean {
  return (mode & TYPE) === LINK;
}

/** The nearest of the three modes that git has for a file. */
export function gitMode(mode: number): number {
  return isLink(mode) ? LINK : mode & 0o100 ? 0o100755 : 0o100644;
}

/** The version of a file that is too large to keep, or unreadable. It tells only whether the file has changed. */
export function unkept(size: bigint, modified: bigint): Version {
  return `${UNKEPT}${size}-${modified}`;
}

export function isUnkept(version: Version | null): boolean {
  return version?.startsWith(UNKEPT) ?? false;
}
