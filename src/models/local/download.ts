import { createHash } from "node:crypto";
import { constants, createReadStream, existsSync } from "node:fs";
import { mkdir, open, rename, rm, stat, statfs } from "node:fs/promises";
import { basename, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { ModelHooks } from "../../engine/ports.ts";
import { say, worded } from "../../text/messages/index.ts";
import { failureDetails } from "../failure/details.ts";
import { ModelFailureError } from "../failure/error.ts";
import type { Hub, HubFile } from "./hub.ts";

/** How many tries in a row may download nothing before giving up. */
const MOST_FRUITLESS_TRIES = 3;
const REPORT_EVERY_MS = 250;

export function sizeText(bytes: number): string {
  return bytes >= 1e9 ? `${(bytes / 1e9).toFixed(1)} GB` : `${Math.ceil(bytes / 1e6)} MB`;
}

/** Downloads a file into a folder, resuming an earlier try. The file gets its final name only once it is verified. */
export async function download(hub: Hub, file: HubFile, folder: string, hooks: ModelHooks): Promise<void> {
  const target = join(folder, basename(file.path));
  const partial = `${target}.part`;
  if (existsSync(target)) return;
  await mkdir(folder, { recursive: true });
  await expectRoom(folder, file.size - (await sizeOf(partial)));
  try {
    await fetchAll(hub, file, partial, hooks);
    hooks.live({ type: "status", ...worded("text", say("checking", { file: basename(target) })) });
    if (!(await isIntact(partial, file, hooks.signal))) {
      await rm(partial, { force: true });
      throw new ModelFailureError("unavailable", say("model_download_damaged", { file: basename(target) }));
    }
    await rename(partial, target);
  } catch (error) {
    // Another process may have finished the same file first.
    if (!existsSync(target)) throw error;
    await rm(partial, { force: true });
  }
}

async function fetchAll(hub: Hub, file: HubFile, partial: string, hooks: ModelHooks): Promise<void> {
  let fruitless = 0;
  for (let had = await sizeOf(partial); had < file.size; ) {
    const trouble = await fetchFrom(hub, file, partial, had, hooks).catch((error) => {
      if (hooks.signal.aborted || error instanceof ModelFailureError) throw error;
      return failureDetails(error).said;
    });
    const has = await sizeOf(partial);
    fruitless = has > had ? 0 : fruitless + 1;
    had = has;
    if (fruitless === MOST_FRUITLESS_TRIES) {
      throw new ModelFailureError(
        "unavailable",
        say("model_download_broke", { done: sizeText(has), size: sizeText(file.size), why: trouble }),
      );
    }
    await sleep(fruitless * 500, undefined, { signal: hooks.signal });
  }
}

/** Writes by position, so that two processes on one file write the same bytes to the same places. Returns why it ended. */
async function fetchFrom(hub: Hub, file: HubFile, partial: string, start: number, hooks: ModelHooks): Promise<string> {
  const output = await open(partial, constants.O_WRONLY | constants.O_CREAT);
  try {
    const response = await hub.read(file, start, hooks.signal);
    if ((response.statusCode ?? 0) >= 500) {
      response.destroy();
      return `status ${response.statusCode}`;
    }
    let position = response.statusCode === 206 ? start : 0;
    let reportedAt = 0;
    for await (const chunk of response as AsyncIterable<Buffer>) {
      const { bytesWritten } = await output.write(chunk, 0, chunk.length, position);
      position += bytesWritten;
      if (bytesWritten < chunk.length) return "the disk is full";
      if (position > file.size) break;
      if (Date.now() - reportedAt < REPORT_EVERY_MS && position < file.size) continue;
      reportedAt = Date.now();
      const text = say("downloading", { file: basename(file.path), size: sizeText(file.size) });
      hooks.live({ type: "status", ...worded("text", text), fraction: position / file.size });
    }
    return "the file ended early";
  } finally {
    await output.close();
  }
}

async function expectRoom(folder: string, bytes: number): Promise<void> {
  const { bavail, bsize } = await statfs(folder);
  if (bavail * bsize >= bytes) return;
  const lack = `The model needs ${sizeText(bytes)} in ${folder}, which has ${sizeText(bavail * bsize)} free`;
  throw new ModelFailureError("unavailable", `${lack}: make room, or set WAYMARK_HOME to a folder on another disk.`);
}

async function isIntact(path: string, { size, sha256 }: HubFile, signal: AbortSignal): Promise<boolean> {
  if ((await stat(path)).size !== size) return false;
  if (!sha256) return true;
  const hash = createHash("sha256");
  for await (const chunk of createReadStream(path, { signal, highWaterMark: 1 << 20 })) hash.update(chunk);
  return hash.digest("hex") === sha256;
}

async function sizeOf(path: string): Promise<number> {
  return (await stat(path).catch(() => undefined))?.size ?? 0;
}
