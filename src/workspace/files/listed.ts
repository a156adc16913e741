import type { ListedFile } from "../../engine/ports.ts";
import { readGlob } from "../../plan/limits/globs.ts";
import { count } from "../../text/text.ts";
import { sizeInWords } from "./content/text-file.ts";
import { causeOf, FileError } from "./errors.ts";
import type { ProjectFiles } from "./index.ts";
import { entryAt } from "./paths.ts";
import { filesMatching } from "./search/list.ts";

/** A folder or a glob that stands for more files than this says little about which of them the step needs. */
const MOST_MATCHES = 12;

/** The files that a step's `files` stand for, read one at a time. Those that it names come before those that it matches. */
export async function* listedFiles(
  files: ProjectFiles,
  names: string[],
  signal: AbortSignal,
): AsyncIterable<ListedFile> {
  const wide = names.filter((name) => standsForMany(files, name));
  const given = new Set<string>();
  async function* each(paths: string[]): AsyncIterable<ListedFile> {
    for (const path of paths) {
      const file = await read(files, path).catch((error) => unreadable(path, error));
      if (!given.has(file.path)) yield file;
      given.add(file.path);
    }
  }
  yield* each(names.filter((name) => !wide.includes(name)));
  for (const name of wide) {
    const paths = await filesMatching(files.layout, name, signal).catch(() => undefined);
    if (!paths) yield { path: name, withheld: "it could not be searched" };
    else if (paths.length === 0) yield { path: name, withheld: "it matches no file yet" };
    else if (paths.length > MOST_MATCHES) yield { path: name, withheld: `it matches ${count(paths.length, "file")}` };
    else yield* each(paths);
  }
}

function standsForMany({ layout }: ProjectFiles, name: string): boolean {
  try {
    return entryAt(layout.locate(name).source)?.isDirectory() ?? !readGlob(name).literal;
  } catch {
    // Reading it will say what is wrong.
    return false;
  }
}

/** Nobody is asked for consent here, so what `read_file` would ask about is never opened. */
async function read(files: ProjectFiles, name: string): Promise<ListedFile> {
  const location = files.layout.locate(name);
  const { path, given } = location;
  if (location.secret) return { path: given, withheld: "it is a secret file" };
  if (files.layout.belongsToGit(location)) return { path: given, withheld: "it is part of .git" };
  const content = await files.read(location);
  switch (content.kind) {
    case "text":
      return { path, ...(given !== path && { link: given }), text: content.view, seen: content.hash };
    case "missing":
      return { path: given, withheld: "it does not exist yet" };
    case "huge":
      return { path: given, withheld: `it has ${sizeInWords(content.size)}` };
    default:
      return { path: given, withheld: "it is not a text file" };
  }
}

function unreadable(path: string, error: unknown): ListedFile {
  const cause = error instanceof FileError ? "file tools cannot reach it" : causeOf(error);
  return { path, withheld: cause ?? "it could not be read" };
}
