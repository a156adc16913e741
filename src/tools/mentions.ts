import type { Attachment } from "../session/commands.ts";
import type { Env } from "../workspace/files/paths.ts";

export interface MentionOptions {
  /** With no project, nothing is read from the disk: the text may come from a server's visitors. */
  root: string | undefined;
  env: Env;
}

export interface Mentioned {
  attachments: Attachment[];
  warnings: string[];
  /** The hashes of the project's files among them, as in a tool's result. */
  seen: Record<string, string>;
}

/** What a message's `@` mentions and dropped images attach. It never rejects: what cannot be had is a warning. */
export async function resolveMentions(text: string, options: MentionOptions): Promise<Mentioned> {
  if (!/@|\.(png|jpe?g|gif|webp)/i.test(text)) return { attachments: [], warnings: [], seen: {} };
  const { attachAll } = await import("./mentions/attach.ts");
  return attachAll(text, options);
}
