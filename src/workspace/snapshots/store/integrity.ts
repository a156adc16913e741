import { createHash } from "node:crypto";
import fs from "node:fs";
import { readFile } from "node:fs/promises";
import { uptime } from "node:os";
import { join } from "node:path";
import { inflateSync } from "node:zlib";
import { isObject, parseJson } from "../../../text/json.ts";
import { hasCode } from "../errors.ts";

// Objects are not flushed to the disk, so a power cut can leave one zeroed or cut short. Both git and a baseline take
// an object that exists for whole, and would never store that file's bytes again.

const SHA1_BYTES = 20;
/** How far two estimates of one boot's time may differ. */
const BOOT_SLACK_MS = 60_000;

/** The object files of one month's repository. A stamp is empty until its file has been read and found whole. */
interface Inventory {
  boot: number;
  stamps: Record<string, string>;
}

/** The damaged object files of a month's repository, by their paths in its `objects`. It reads every one. */
export function damagedObjects(month: string): Promise<string[]> {
  return damagedAmong(month, Object.keys(stampsIn(month)));
}

/**
 * Removes the damaged objects of a month's repository. If any was damaged or has gone, it says so, and drops the
 * baseline. It reads only the objects that are new, or have changed, since it last looked after this boot.
 */
export async function removeDamaged(month: string): Promise<boolean> {
  const known = readInventory(month);
  const stamps = stampsIn(month);
  const sameBoot = Math.abs((known?.boot ?? 0) - bootTime()) < BOOT_SLACK_MS;
  const unread = Object.keys(stamps).filter((name) => !sameBoot || known?.stamps[name] !== stamps[name]);
  const damaged = await damagedAmong(month, unread);
  const inDoubt = !known || damaged.length > 0 || Object.keys(known.stamps).some((name) => !(name in stamps));
  if (inDoubt) fs.rmSync(join(month, "baselines", "latest"), { force: true });
  for (const name of damaged.flatMap(withPartner)) {
    fs.rmSync(join(month, "objects", name), { force: true });
    delete stamps[name];
  }
  if (inDoubt || unread.length > 0) writeInventory(month, { boot: bootTime(), stamps });
  return inDoubt;
}

/** Lists the objects that a new baseline has added, so that the loss of one will be noticed. */
export function noteObjects(month: string): void {
  const { boot, stamps } = readInventory(month) ?? { boot: 0, stamps: {} };
  const unread = Object.fromEntries(objectFiles(month).map((name) => [name, ""]));
  writeInventory(month, { boot, stamps: { ...unread, ...stamps } });
}

/** Takes objects off the list before they are removed on purpose, so that they are not taken for lost. */
export function forgetObjects(month: string, names: string[]): void {
  const known = readInventory(month);
  if (!known) return;
  for (const name of names) delete known.stamps[name];
  writeInventory(month, known);
}

async function damagedAmong(month: string, names: string[]): Promise<string[]> {
  const damaged: string[] = [];
  for (const name of names) {
    const file = join(month, "objects", name);
    try {
      if (!(await (name.startsWith("pack/") ? endsInItsHash(file) : hasItsName(file, name)))) damaged.push(name);
    } catch (error) {
      // Another process has just packed or removed it.
      if (hasCode(error, "ENOENT")) continue;
      if (!hasCode(error, "Z_BUF_ERROR", "Z_DATA_ERROR", "Z_NEED_DICT", "EIO")) throw error;
      damaged.push(name);
    }
  }
  return damaged;
}

async function hasItsName(file: string, name: string): Promise<boolean> {
  const object = inflateSync(await readFile(file));
  return createHash("sha1").update(object).digest("hex") === name.replace("/", "");
}

/** A pack and its index each end in the hash of all that comes before. */
async function endsInItsHash(file: string): Promise<boolean> {
  const hash = createHash("sha1");
  let tail = Buffer.alloc(0);
  for await (const chunk of fs.createReadStream(file, { highWaterMark: 1024 * 1024 })) {
    const bytes = Buffer.concat([tail, chunk]);
    hash.update(bytes.subarray(0, -SHA1_BYTES));
    tail = bytes.subarray(-SHA1_BYTES);
  }
  return hash.digest().equals(tail);
}

/** A pack is of no use without its index, nor an index without its pack. */
function withPartner(name: string): string[] {
  return name.startsWith("pack/") ? ["idx", "pack"].map((ending) => name.replace(/\w+$/, ending)) : [name];
}

function objectFiles(month: string): string[] {
  const objects = join(month, "objects");
  if (!fs.existsSync(objects)) return [];
  const names = fs.readdirSync(objects, { recursive: true }) as string[];
  return names.filter((name) => /^([\da-f]{2}\/[\da-f]{38}|pack\/pack-\w+\.(pack|idx))$/.test(name));
}

function stampsIn(month: string): Record<string, string> {
  const stamps: Record<string, string> = {};
  for (const name of objectFiles(month)) {
    const stats = fs.statSync(join(month, "objects", name), { throwIfNoEntry: false });
    if (stats) stamps[name] = `${stats.size} ${stats.ctimeMs}`;
  }
  return stamps;
}

function bootTime(): number {
  return Math.round(Date.now() - uptime() * 1000);
}

/** An inventory that is missing or was cut short only makes the next look a thorough one. */
function readInventory(month: string): Inventory | undefined {
  const file = join(month, "inventory");
  const read = fs.existsSync(file) ? parseJson(fs.readFileSync(file, "utf8")) : undefined;
  return isObject(read) && isObject(read.stamps) ? (read as unknown as Inventory) : undefined;
}

function writeInventory(month: string, inventory: Inventory): void {
  fs.writeFileSync(join(month, "inventory"), JSON.stringify(inventory), { mode: 0o600 });
}
