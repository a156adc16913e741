import fs from "node:fs";
import { join } from "node:path";
import { withLines } from "../../session/seen.ts";
import type { Layout } from "../../workspace/files/access/layout.ts";
import { isSecret } from "../../workspace/files/access/secrets.ts";
import { readImage } from "../../workspace/files/content/image.ts";
import { readPage } from "../../workspace/files/content/page.ts";
import { readContent } from "../../workspace/files/content/text-file.ts";
import { absolutePath, entryAt, followLinks, within } from "../../workspace/files/paths.ts";
import { filesIn, formatPaths } from "../../workspace/files/search/list.ts";
import { inlineFiles, MAX_CHARACTERS, type ResolvedMention } from "./contents.ts";
import type { PathMention } from "./scan.ts";

export function pathExists({ root, env }: Layout, path: string): boolean {
  try {
    return entryAt(followLinks("/", absolutePath(path, root, env))) !== undefined;
  } catch {
    return false;
  }
}

/** A file, a part of one, an image or a folder. The user may name a secret, or a path outside the project. */
export async function attachPath(layout: Layout, mention: PathMention): Promise<ResolvedMention> {
  const { file, path } = resolveNamed(layout, mention.path);
  const entry = entryAt(file);
  if (!entry) throw new Error("there is no such file or folder.");
  if (entry.isDirectory()) return path === undefined ? listOutside(file, mention.path) : attachFolder(layout, path);
  if (!entry.isFile()) throw new Error("it is a pipe, a socket or a device.");
  const image = readImage(file);
  if (image) return { attachment: { kind: "image", ...image } };
  if (mention.dropped) throw new Error("it is not a PNG, JPEG, GIF or WebP image.");
  return attachText(file, path, mention);
}

/** Consent is for what the user named, so a link must not turn that into a secret or lead out of the project. */
function resolveNamed(layout: Layout, named: string): { file: string; path: string | undefined } {
  const absolute = absolutePath(named, layout.root, layout.env);
  const file = followLinks("/", absolute);
  if (layout.isInState(file)) throw new Error("it is in Waymark's state folder, which holds keys.");
  const path = within(layout.dir, file);
  const escapes = path === undefined && within(layout.root, absolute) !== undefined;
  if (escapes || (isSecret(file) && !isSecret(absolute))) {
    throw new Error(`it is a link to ${file}. Mention that path if you mean to share it.`);
  }
  return { file, path };
}

async function attachText(
  file: string,
  path: string | undefined,
  { path: named, lines }: PathMention,
): Promise<ResolvedMention> {
  const content = readContent(file);
  if (content.kind === "binary") throw new Error("it is neither text nor a PNG, JPEG, GIF or WebP image.");
  const range = lines && { offset: lines.first, limit: lines.last - lines.first + 1 };
  const { text, cut, shown } = await readPage(named, content, { ...range, characters: MAX_CHARACTERS });
  const name = (path ?? file) + (lines ? `:${lines.first}-${lines.last}` : "");
  return {
    attachment: { kind: "text", name, text },
    warning: cut ? `@${named} is long, so only its start is attached. Name the lines as @path:10-40.` : undefined,
    seen:
      path !== undefined && content.kind === "text" ? { [path]: withLines(undefined, content.hash, shown) } : undefined,
  };
}

async function attachFolder(layout: Layout, path: string): Promise<ResolvedMention> {
  const paths = await filesIn(layout, layout.locate(join(layout.root, path)));
  const { text, seen } = inlineFiles(layout, paths);
  return {
    attachment: { kind: "text", name: `${path || "."}/`, text: (formatPaths(paths) || "(empty)") + text },
    seen,
  };
}

/** Lists a folder outside the project, without recursing: it may be as large as the home folder. */
function listOutside(folder: string, name: string): ResolvedMention {
  return { attachment: { kind: "text", name, text: formatPaths(fs.readdirSync(folder).sort()) || "(empty)" } };
}
