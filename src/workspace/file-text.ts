import type { FileText } from "../engine/ports.ts";
import { codecFor } from "./files/content/codec.ts";
import { viewOf } from "./files/content/view.ts";
import { causeOf, FileError } from "./files/errors.ts";
import type { ProjectFiles } from "./files/index.ts";
import { readingContents } from "./snapshots/store/contents.ts";
import type { ObjectStore } from "./snapshots/store/object-store.ts";

// A file's whole text, for the engine itself.

export async function readText(files: ProjectFiles, given: string): Promise<FileText> {
  try {
    const location = files.layout.locate(given);
    const { path, secret } = location;
    const content = await files.read(location);
    if (content.kind !== "text") return { kind: content.kind, path, secret };
    return { kind: "text", path, text: content.view, seen: content.hash, secret, unsaved: content.unsaved };
  } catch (error) {
    if (error instanceof FileError || causeOf(error)) return { kind: "unreadable", path: given };
    throw error;
  }
}

export async function textOfVersion(store: ObjectStore, version: string): Promise<string | undefined> {
  const bytes = await readingContents(store, (read) => read(version));
  const raw = bytes && codecFor(bytes)?.decode(bytes);
  return raw && viewOf(raw);
}
