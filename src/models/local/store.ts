import { readdir } from "node:fs/promises";
import { join } from "node:path";

export function modelsFolder(state: string): string {
  return join(state, "models");
}

/** The local models that have been downloaded. */
export async function localModels(state: string): Promise<string[]> {
  const files = await readdir(modelsFolder(state)).catch(() => []);
  return files.filter((file) => file.endsWith(".gguf")).map((file) => `local/${file}`);
}
