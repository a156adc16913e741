import { resolve } from "node:path";
import { scanMentions } from "../../tools/mentions/scan.ts";
import { statOf } from "../../workspace/shell/paths.ts";

/** A code span, a comment, and the `#heading` after a file's name. */
const NOT_IMPORTS = /`@[^`\n]*`|<!--[\s\S]*?(?:-->|$)|(?<=\.md)#[\w-]+/g;

/**
 * The files that a text names with `@`, as absolute paths: each in the first of `folders` that has it. A missing one
 * counts only if it is Markdown, since `@/lib/db.ts` and `@scope/name` are common in prose. An address is never fetched.
 */
export function importsIn(text: string, folders: string[], home: string): { written: string; path: string }[] {
  if (!text.includes("@")) return [];
  const readings = (written: string): string[] =>
    written.startsWith("~/") ? [resolve(home, written.slice(2))] : folders.map((folder) => resolve(folder, written));
  const fileFor = (written: string): string | undefined => readings(written).find((path) => statOf(path)?.isFile());
  return scanMentions(text.replace(NOT_IMPORTS, " "), (written) => fileFor(written) !== undefined).flatMap(
    (mention) => {
      if (mention.kind !== "path" || mention.dropped) return [];
      const written = mention.path;
      const path = fileFor(written) ?? (/\.md$/i.test(written) ? readings(written)[0] : undefined);
      return path === undefined ? [] : [{ written, path }];
    },
  );
}
