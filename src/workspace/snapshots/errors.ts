import { messageOf, WaymarkError } from "../../text/errors.ts";
import { say } from "../../text/messages/index.ts";
import { codeOf } from "../files/errors.ts";

export const NOT_KEPT = "snapshots are pruned after a month or two, or this one was damaged (see `waymark doctor`)";

export function hasCode(error: unknown, ...codes: string[]): boolean {
  return codes.includes(codeOf(error));
}

/** Runs work on the store or the project, and says what to do where it fails for want of space. */
export async function explainingFullDisk<T>(work: () => Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    const full = hasCode(error, "ENOSPC", "EDQUOT") || /No space left|quota exceeded|diskspace/i.test(messageOf(error));
    if (!full) throw error;
    throw new WaymarkError("refused", say("disk_full"));
  }
}

export function gitMissing(): WaymarkError {
  return new WaymarkError("invalid", say("git_missing"));
}
