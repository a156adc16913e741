import { open, readdir, stat } from "node:fs/promises";
import { homedir } from "node:os";
import { dirname, join, resolve } from "node:path";
import type { Env } from "../../system/env.ts";
import { say } from "../../text/messages/index.ts";
import { ModelFailureError } from "../failure/error.ts";
import { type HubRef, isDefault } from "./ref.ts";

/** The end of the name of each file of a model that comes in several. */
export const PART = /-\d{5}-of-(\d{5})\.gguf$/i;

export function hubFolder(state: string, { repo, quant }: HubRef): string {
  return join(state, "models", repo, quant);
}

/** The file to load, once every part of the model is there. */
export async function downloadedFile(state: string, ref: HubRef): Promise<string | undefined> {
  const folder = hubFolder(state, ref);
  const files = (await readdir(folder).catch(() => [])).filter((file) => /\.gguf$/i.test(file)).sort();
  const [first] = files;
  return first && files.length >= Number(PART.exec(first)?.[1] ?? 1) ? join(folder, first) : undefined;
}

/** The names of the models in the state folder: those downloaded, and files that the user put there. */
export async function localModels(state: string): Promise<string[]> {
  const paths = await readdir(join(state, "models"), { recursive: true }).catch(() => []);
  const names = new Set<string>();
  for (const path of paths.filter((file) => /\.gguf$/i.test(file)).sort()) {
    const ref = { repo: dirname(dirname(path)), quant: path.split("/")[2] ?? "" };
    if (path.split("/").length !== 4) names.add(`local/${path}`);
    else if (await downloadedFile(state, ref))
      names.add(isDefault(ref) ? "local" : `local/hf:${ref.repo}:${ref.quant}`);
  }
  return [...names];
}

/**
 * Finds a user's own file: in the working folder, in the state folder, or as an absolute path whose first slash was
 * read as part of `local/`.
 */
export async function ownFile(name: string, state: string, env: Env): Promise<string> {
  const path = name.replace(/^~(?=\/)/, () => env.HOME || homedir());
  for (const candidate of [resolve(path), resolve(state, "models", path), resolve("/", path)]) {
    if (!(await stat(candidate).catch(() => undefined))?.isFile()) continue;
    if (await isGguf(candidate)) return candidate;
    throw new ModelFailureError("settings", say("model_not_gguf", { file: candidate }));
  }
  throw new ModelFailureError("settings", say("model_no_file", { file: resolve(path) }));
}

async function isGguf(path: string): Promise<boolean> {
  const file = await open(path);
  const { buffer } = await file.read(Buffer.alloc(4)).finally(() => file.close());
  return buffer.toString("latin1") === "GGUF";
}
