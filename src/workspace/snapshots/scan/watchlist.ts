import { encodeName } from "../names.ts";
import { sha1 } from "../store/object-store.ts";
import { gitMode } from "../versions.ts";
import { endOfTick, type Status } from "./disk.ts";

/** A path without a status is reported by every scan. */
export interface Watched {
  path: string;
  status?: Status;
}

const HEADER_BYTES = 12;
const ID_OFFSET = 40;
const FLAGS_OFFSET = 60;
const NAME_OFFSET = 62;
const BILLION = 1_000_000_000n;

/** Whether git, which may compare whole seconds only, is sure to notice any edit made from `now` on. */
export function isSettled(status: Status, now: number): boolean {
  const latest = Math.max(endOfTick(status), Number(status.mtimeNs / 1_000_000n));
  return Math.ceil(latest / 1000) * 1000 + 20 < now;
}

/**
 * Builds a git index (version 2; see gitformat-index) that is used only to find changed files quickly. Its ids match no
 * content, so `ls-files --modified` names every file whose status differs, even by a mode that git does not track.
 */
export function watchlist(files: Watched[]): Buffer {
  const entries = files.map(({ path, status }) => ({ name: encodeName(path), status }));
  entries.sort((a, b) => Buffer.compare(a.name, b.name));
  const index = Buffer.alloc(entries.reduce((size, { name }) => size + entrySize(name), HEADER_BYTES));
  index.write("DIRC");
  index.writeUInt32BE(2, 4);
  index.writeUInt32BE(entries.length, 8);
  let at = HEADER_BYTES;
  for (const { name, status } of entries) {
    for (const [field, value] of fieldsOf(status).entries())
      index.writeUInt32BE(Number(BigInt.asUintN(32, value)), at + field * 4);
    index.fill(0xff, at + ID_OFFSET, at + FLAGS_OFFSET);
    index.writeUInt16BE(Math.min(name.length, 0xfff), at + FLAGS_OFFSET);
    name.copy(index, at + NAME_OFFSET);
    at += entrySize(name);
  }
  return Buffer.concat([index, Buffer.from(sha1(index), "hex")]);
}

/** Entries are padded with one to eight zero bytes, to a multiple of eight. */
function entrySize(name: Buffer): number {
  return (NAME_OFFSET + name.length + 8) & ~7;
}

function fieldsOf(status: Status | undefined): bigint[] {
  // A size that is wrong, but not zero, spares git from reading the file.
  if (!status) return [0n, 0n, 0n, 0n, 0n, 0n, 0o100644n, 0n, 0n, -1n];
  const { ctimeNs, mtimeNs, dev, ino, mode, uid, gid, size } = status;
  const times = [ctimeNs / BILLION, ctimeNs % BILLION, mtimeNs / BILLION, mtimeNs % BILLION];
  return [...times, dev, ino, BigInt(gitMode(Number(mode))), uid, gid, size];
}
