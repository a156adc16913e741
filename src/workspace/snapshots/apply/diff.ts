import { compose, type FileChange } from "../../../session/changes.ts";
import { codecFor } from "../../files/content/codec.ts";
import { NOT_KEPT } from "../errors.ts";
import { encodeName } from "../names.ts";
import { type ReadContent, readingContents } from "../store/contents.ts";
import type { ObjectStore } from "../store/object-store.ts";
import { partsOf, type Version } from "../versions.ts";
import { hunks } from "./hunks.ts";

/** A unified diff in git's form, for reading: each file is decoded. `patch` gives the bytes. */
export function diff(store: ObjectStore, changes: FileChange[]): Promise<string> {
  return readingContents(store, async (read) => {
    let text = "";
    for (const change of compose(changes)) text += header(change) + (await body(change, read));
    return text;
  });
}

function header({ path, before, after }: FileChange): string {
  const [was, now] = [before, after].map((version) => version && partsOf(version).mode.toString(8));
  const title = `diff --git ${quoted(`a/${path}`)} ${quoted(`b/${path}`)}\n`;
  if (!was) return `${title}new file mode ${now}\n`;
  if (!now) return `${title}deleted file mode ${was}\n`;
  return was === now ? title : `${title}old mode ${was}\nnew mode ${now}\n`;
}

async function body({ path, before, after }: FileChange, read: ReadContent): Promise<string> {
  const content = async (version: Version | null): Promise<Buffer | undefined> =>
    version === null ? Buffer.alloc(0) : read(version);
  const [was, now] = [await content(before), await content(after)];
  if (!was || !now) return `The content is no longer kept: ${NOT_KEPT}.\n`;
  if (was.equals(now)) return "";
  const from = before === null ? "/dev/null" : quoted(`a/${path}`);
  const to = after === null ? "/dev/null" : quoted(`b/${path}`);
  const texts = decoded(was, now);
  if (!texts) return `Binary files ${from} and ${to} differ\n`;
  return texts[0] === texts[1] ? "Only the encoding differs.\n" : `--- ${from}\n+++ ${to}\n${hunks(...texts)}`;
}

/** The encoding is guessed once for both sides, so that lines with the same bytes decode to the same text. */
function decoded(was: Buffer, now: Buffer): [string, string] | undefined {
  const [first, second] = [was, now].map(codecFor);
  if (!first || !second) return undefined;
  const guessed = [first, second].every(({ name }) => !name.startsWith("UTF-"));
  return [(guessed ? second : first).decode(was), second.decode(now)];
}

/** As git writes a name that has a control character, a quote or a byte that is not UTF-8. */
export function quoted(name: string): string {
  const octal = (char: string): string =>
    [...encodeName(char)].map((byte) => `\\${byte.toString(8).padStart(3, "0")}`).join("");
  const escaped = name.replace(/["\\]/g, "\\$&").replace(/[\p{Cc}\p{Cs}]/gu, octal);
  return escaped === name ? name : `"${escaped}"`;
}
