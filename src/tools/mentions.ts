import type { Mentioned, MentionOptions } from "./mentions/attach.ts";

/** What a message's `@` mentions and dropped images attach. It never rejects: what cannot be had is a warning. */
export async function resolveMentions(text: string, options: MentionOptions): Promise<Mentioned> {
  if (!/@|\.(png|jpe?g|gif|webp)/i.test(text)) return { attachments: [], warnings: [], seen: {} };
  const { attachAll } = await import("./mentions/attach.ts");
  return attachAll(text, options);
}
