import type { Attachment } from "../../session/commands.ts";
import type { Layout } from "../../workspace/files/access/layout.ts";
import { readContent } from "../../workspace/files/content/text-file.ts";

/** The most text that one mention attaches. */
export const MAX_CHARACTERS = 100_000;
const MAX_INLINED_FILES = 30;
const MAX_INLINED_CHARACTERS = 40_000;

/** The attachment for one mention, with any warning and the hashes of the files in it. */
export interface ResolvedMention {
  attachment: Attachment;
  warning?: string;
  seen?: Record<string, string>;
}

/** The text of files that the user did not name one by one: none if they are many, and never a secret's. */
export function inlineFiles(layout: Layout, paths: string[]): { text: string; seen: Record<string, string> } {
  let text = "";
  const seen: Record<string, string> = {};
  for (const path of paths.length > MAX_INLINED_FILES ? [] : paths) {
    try {
      const location = layout.locate(path);
      const content = location.secret ? undefined : readContent(location.source);
      if (content?.kind !== "text" || text.length + content.view.length > MAX_INLINED_CHARACTERS) continue;
      text += `\n\n==> ${path} <==\n${content.view.trimEnd()}`;
      seen[location.path] = content.hash;
    } catch {
      // A file that is unreadable, or leads out of the project, is only listed.
    }
  }
  return { text, seen };
}
