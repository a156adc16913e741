import { createHash } from "node:crypto";
import fs from "node:fs";
import { Layout } from "../access/layout.ts";
import { readContent } from "./text-file.ts";

/**
 * A short hash of each path, to store in a plan file. Line ends do not count, since checkouts differ in them.
 * A path with no content gets a word such as "missing". So does a secret, whose hash could be used to test guesses.
 */
export async function hashFiles(root: string, paths: string[]): Promise<Record<string, string>> {
  const layout = new Layout({ root, env: {} });
  const hashes = new Map<string, string>();
  for (const path of new Set(paths)) hashes.set(path, await hashFile(layout, path).catch(() => "unreadable"));
  return Object.fromEntries(hashes);
}

async function hashFile(layout: Layout, path: string): Promise<string> {
  const { source, secret } = layout.locate(path);
  if (secret) return "secret";
  const content = readContent(source);
  if (content.kind === "text") return content.hash;
  if (content.kind !== "binary" && content.kind !== "huge") return content.kind;
  const hash = createHash("sha256");
  for await (const bytes of fs.createReadStream(source)) hash.update(bytes);
  return hash.digest("hex").slice(0, 16);
}
