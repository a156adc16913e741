import * as z from "zod";
import type { ToolResult } from "../../engine/ports.ts";
import { clip } from "../../text/text.ts";

const MAX_CHARACTERS = 50_000;

const resource = z.object({ uri: z.string().optional(), text: z.string().optional(), mimeType: z.string().optional() });
const blockSchema = resource.extend({ type: z.string(), resource: resource.optional() });
const resultSchema = z.object({
  content: z.array(blockSchema).nullish(),
  structuredContent: z.unknown().optional(),
  isError: z.boolean().nullish(),
});

/**
 * A server's answer as text of limited length. Other content, such as an image, is replaced by a note that names it.
 */
export function toolResult(answer: unknown): ToolResult {
  const result = resultSchema.safeParse(answer).data;
  if (!result) return { ok: false, text: `The answer is not a tool result: ${clip(JSON.stringify(answer), 2000)}` };
  const parts = (result.content ?? []).map(textOf);
  const hasText = result.content?.some(({ text }) => text);
  if (!hasText && result.structuredContent !== undefined) parts.push(JSON.stringify(result.structuredContent));
  return { ok: !result.isError, text: clip(parts.join("\n"), MAX_CHARACTERS) || "(no output)" };
}

function textOf(block: z.infer<typeof blockSchema>): string {
  const { text, uri, mimeType } = block.resource ?? block;
  return text ?? `[${[block.type, mimeType, uri].filter(Boolean).join(" ")}: not shown]`;
}
