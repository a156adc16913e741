import fs from "node:fs";
import { join } from "node:path";
import { visibleText } from "../../text/display.ts";
import { clip } from "../../text/text.ts";
import type { Layout } from "./access/layout.ts";
import { readContent } from "./content/text-file.ts";

const INSTRUCTION_FILES = ["AGENTS.md", "CLAUDE.md"];
const MAX_INSTRUCTIONS = 20_000;
const MAX_TREE = 400;

export interface Instructions {
  path: string;
  text: string;
}

/** The platform, the top of the file tree and the root's instructions. It is in every prompt, so it is short. */
export async function describeProject(layout: Layout): Promise<string> {
  const platform = process.platform === "darwin" ? "macOS" : process.platform;
  const summary = `Folder: ${layout.root} (${platform})\nTop level: ${topOfTree(layout)}`;
  const instructions = await instructionsIn(layout, "");
  return instructions ? `${summary}\n\n${instructions.path}:\n${instructions.text}` : summary;
}

/** The instructions of each folder between the root and a file, outermost first. */
export async function nestedInstructions(layout: Layout, path: string): Promise<Instructions[]> {
  const names = path.split("/").slice(0, -1);
  // A dependency's instructions are for its own authors.
  if (names.includes("node_modules")) return [];
  const folders = names.map((_, depth) => names.slice(0, depth + 1).join("/"));
  const found = await Promise.all(folders.map((folder) => instructionsIn(layout, folder)));
  return found.filter((instructions) => instructions !== undefined);
}

async function instructionsIn(layout: Layout, folder: string): Promise<Instructions | undefined> {
  for (const name of INSTRUCTION_FILES) {
    const path = join(folder, name);
    if (!fs.existsSync(join(layout.dir, path))) continue;
    const text = await readInstructions(layout, path).catch(() => undefined);
    if (text) return { path, text: clip(text, MAX_INSTRUCTIONS) };
  }
  return undefined;
}

/** Instructions reach the model without the user's consent, so a link to a secret or out of the project is not followed. */
async function readInstructions(layout: Layout, path: string): Promise<string | undefined> {
  const { source, secret } = layout.locate(path);
  const content = secret ? undefined : readContent(source);
  return content?.kind === "text" ? content.view.trim() : undefined;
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
