import { createReadStream, statSync } from "node:fs";
import type { Readable } from "node:stream";
import { PlanError } from "../plan/plan.ts";
import { decodeText } from "../text/decode.ts";
import { messageOf, WaymarkError } from "../text/errors.ts";
import { tell } from "./output/print.ts";

const MAX_INPUT_MB = 20;

const CAUSES: Record<string, string> = {
  ENOENT: "there is no such file",
  EISDIR: "it is a folder",
  EACCES: "you have no permission to read it",
};

/** The words as one text, or standard input where the only word is `-`. */
export async function readText(words: string[]): Promise<string> {
  if (words.length !== 1 || words[0] !== "-") return words.join(" ").trim();
  const text = decodeText(await readBytes("-"));
  if (text === undefined) throw new WaymarkError("invalid", "Cannot read standard input: it is not text.");
  return text.trim();
}

/** Hands a plan file's bytes to `use`, and puts the file's name in front of whatever is wrong with them. */
export async function withPlanFile<T>(path: string, use: (bytes: Uint8Array) => T | Promise<T>): Promise<T> {
  try {
    return await use(await readBytes(path));
  } catch (error) {
    throw error instanceof PlanError ? new WaymarkError("invalid", `${nameOf(path)}: ${error.message}`) : error;
  }
}

export function isSameFile(a: string | undefined, b: string | undefined): boolean {
  const [first, second] = [a, b].map((path) => (path ? statSync(path, { throwIfNoEntry: false }) : undefined));
  return first !== undefined && first.dev === second?.dev && first.ino === second.ino;
}

async function readBytes(path: string): Promise<Buffer> {
  if (path === "-" && process.stdin.isTTY) tell("Reading standard input. End it with Ctrl+D.");
  try {
    return await collect(path === "-" ? process.stdin : createReadStream(path));
  } catch (error) {
    const cause = CAUSES[(error as NodeJS.ErrnoException).code ?? ""] ?? messageOf(error);
    throw new WaymarkError("invalid", `Cannot read ${nameOf(path)}: ${cause}.`);
  }
}

async function collect(stream: Readable): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of stream) {
    chunks.push(chunk);
    size += chunk.length;
    if (size > MAX_INPUT_MB * 1e6) throw new Error(`it is larger than ${MAX_INPUT_MB} MB`);
  }
  return Buffer.concat(chunks);
}

function nameOf(path: string): string {
  return path === "-" ? "standard input" : path;
}
