import fs from "node:fs";
import { visibleText } from "../../text/display.ts";
import type { Layout } from "./access/layout.ts";

const MAX_TREE = 400;

/** The platform and the top of the file tree. It is in every prompt, so it is short. */
export async function describeProject(layout: Layout): Promise<string> {
  const platform = process.platform === "darwin" ? "macOS" : process.platform;
  return `Folder: ${layout.root} (${platform})\nTop level: ${topOfTree(layout)}`;
}

/** Folders come first and dotfiles last, so that truncating drops the least useful names. */
function topOfTree({ dir, statePath }: Layout): string {
  const rank = (entry: fs.Dirent): number => (entry.name.startsWith(".") ? 2 : entry.isDirectory() ? 0 : 1);
  const names = fs
    .readdirSync(dir, { withFileTypes: true })
    .filter(({ name }) => name !== ".git" && name !== statePath)
    .sort((a, b) => rank(a) - rank(b) || (a.name < b.name ? -1 : 1))
    .map((entry) => visibleText(entry.name).replaceAll("\n", " ") + (entry.isDirectory() ? "/" : ""));
  let bytes = 0;
  const shown = names.filter((name) => {
    bytes += Buffer.byteLength(name) + 2;
    return bytes <= MAX_TREE;
  });
  const more = names.length - shown.length;
  return [...shown, ...(more > 0 ? [`and ${more} more`] : [])].join(", ") || "(empty)";
}
