import fs from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import Database from "libsql";
import { cutShort, zero } from "../support/faults.ts";

// Each fault is counted only where it struck.

const FULL = /disk is full|No space left|ENOSPC/i;
/** How long after a run's last sign of life a change still counts as its command's. */
const GRACE_MS = 2500;

/** It struck if the signal is what ended the process. */
export async function kill(world, running, what) {
  running.child.kill("SIGKILL");
  if ((await running.ended).signal === "SIGKILL") struck(world, `kill of ${what}`);
}

/** It struck if the process said that a disk is full. Room comes back at once after that, or when the process has ended. */
export async function fillDisk(world, running, { disk, freeBlocks, briefly }) {
  world.disks[disk].fill(freeBlocks);
  const noticed = await running.prints((output) => FULL.test(output));
  if (!briefly) await running.ended;
  world.disks[disk].free();
  if (noticed) struck(world, `full ${disk} disk`);
}

/** Zeroes, cuts short or removes some snapshot objects, or all. It struck if there was one not yet damaged. */
export function damage(world) {
  const dice = world.dice.damage;
  const whole = snapshotFiles(world, /objects\/\w\w\/\w{38}$/).filter((file) => !world.damaged.has(stampOf(file)));
  if (whole.length === 0) return;
  const files = dice.oneIn(4) ? whole : [...new Set([0, 1, 2].map(() => dice.pick(whole)))];
  const harm = dice.pick([zero, cutShort, fs.rmSync]);
  for (const file of files) {
    harm(file);
    world.damaged.add(stampOf(file));
  }
  struck(world, "damaged snapshot objects", ` (${harm.name}, ${files.length} of ${whole.length})`);
}

/**
 * Stops the process and ends its leases. Where it is `unseen`, they look like those of another host. It struck if the
 * process held both. One that is stopped within a write to the store holds SQLite's lock, so that no row can be moved:
 * it goes on for a moment, and is stopped again.
 */
export async function stopPastLease(world, { child }, unseen) {
  const host = unseen ? ", process = json_set(process, '$.host', 'other')" : "";
  while (child.kill("SIGSTOP")) {
    while (!/\) [TZ] |^$/.test(statusOf(child.pid))) await sleep(1);
    const moved = withStore(world, (db) => {
      const held = db.prepare("SELECT name FROM leases WHERE process ->> 'pid' = ?").all([child.pid]);
      const update = db.prepare(`UPDATE leases SET expires = 0${host} WHERE process ->> 'pid' = ?`);
      return held.length === 2 && /\) T /.test(statusOf(child.pid)) && update.run([child.pid]).changes > 0;
    });
    if (moved) {
      struck(world, unseen ? "stop past the lease, taken over" : "stop past the lease, seen alive");
      return true;
    }
    child.kill("SIGCONT");
    await sleep(10);
  }
  return false;
}

/** In place of waiting out the grace after a run's end: its signs of life, and its marks, are moved back by that long. */
export async function letGracePass(world) {
  // A command's last writes come as it is killed, and a file system's clock is coarse.
  await sleep(20);
  const then = Date.now() - GRACE_MS;
  for (const file of snapshotFiles(world, /\/alive\/\w+$/))
    if (fs.statSync(file).mtimeMs > then) fs.utimesSync(file, new Date(then), new Date(then));
  for (const file of snapshotFiles(world, /\/begun\/\w+$/)) fs.utimesSync(file, 0, 0);
  const moveMarks = (db) => {
    for (const { id, event } of db.prepare("SELECT rowid AS id, event FROM events WHERE event LIKE '%drift%'").all()) {
      const moved = event.replace(/(?<=\\"time\\":)\d+/, (time) => Math.min(time, then));
      if (moved !== event) db.prepare("UPDATE events SET event = ? WHERE rowid = ?").run([moved, id]);
    }
    return true;
  };
  if (!withStore(world, moveMarks)) throw new Error("The store is locked, though nothing runs.");
  await sleep(20);
}

function struck(world, kind, detail = "") {
  world.count(`fault: ${kind}`);
  world.tell(`  struck: ${kind}${detail}`);
}

/** Runs `use` in a transaction, or returns false where the store is locked or not made yet. */
function withStore({ state }, use) {
  const db = new Database(join(state, "waymark.db"), { timeout: 0 });
  try {
    db.exec("PRAGMA busy_timeout = 0; BEGIN IMMEDIATE");
    const result = use(db);
    db.exec("COMMIT");
    return result;
  } catch (error) {
    if (db.inTransaction) db.exec("ROLLBACK");
    if (/locked|busy|no such table/i.test(error.message)) return false;
    throw error;
  } finally {
    db.close();
  }
}

/** A running process adds and removes scratch folders, so only the folders that last are listed. */
function snapshotFiles({ state }, pattern) {
  const isFolder = (path) => fs.statSync(path, { throwIfNoEntry: false })?.isDirectory();
  const under = (folder) => (isFolder(folder) ? fs.readdirSync(folder).map((name) => join(folder, name)) : []);
  const months = under(join(state, "snapshots")).flatMap(under);
  const folders = months.flatMap((month) => [join(month, "alive"), join(month, "begun"), ...under(`${month}/objects`)]);
  return folders
    .flatMap(under)
    .filter((file) => pattern.test(file))
    .sort();
}

function stampOf(file) {
  return `${file} ${fs.statSync(file, { throwIfNoEntry: false })?.ctimeMs}`;
}

function statusOf(pid) {
  return fs.existsSync(`/proc/${pid}`) ? fs.readFileSync(`/proc/${pid}/stat`, "utf8") : "";
}
