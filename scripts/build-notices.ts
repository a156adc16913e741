import { readdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";

/** Writes the licence of every package that one of these files, relative to the root, belongs to. */
export async function writeNotices(root: string, outdir: string, bundled: string[]): Promise<void> {
  const folders = new Set(bundled.flatMap((file) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(file)?.[0] ?? []));
  const notices = await Promise.all([...folders].sort().map((folder) => noticeOf(join(root, folder))));
  const preface = "The files in this folder include parts of the packages below, each under its own licence.";
  await writeFile(join(outdir, "NOTICES.txt"), `${[preface, ...new Set(notices)].join(`\n\n${"=".repeat(78)}\n`)}\n`);
}

async function noticeOf(folder: string): Promise<string> {
  const { name, version, license, author } = JSON.parse(await readFile(join(folder, "package.json"), "utf8"));
  const files = (await readdir(folder)).filter((file) => /^(licen[cs]e|copying|notice)/i.test(file));
  const texts = await Promise.all(files.map(async (file) => (await readFile(join(folder, file), "utf8")).trim()));
  const by = author ? `, by ${author.name ?? author}` : "";
  return [`${name} ${version} (${license ?? "see below"})${by}`, ...texts].join("\n\n");
}
