import { isDeepStrictEqual } from "node:util";
import * as z from "zod";
import type { ToolResult } from "../../engine/ports.ts";
import { attachmentSchema } from "../../session/commands.ts";
import type { Image } from "../../session/message.ts";
import { parseJson } from "../../text/json.ts";
import { clip } from "../../text/text.ts";

const MAX_CHARACTERS = 50_000;
const MOST_IMAGES = 5;

const text = z.string().optional();
const resource = z.object({ uri: text, text, mimeType: text, data: text, blob: text });
const blockSchema = resource.extend({ type: z.string(), resource: resource.optional() });
const resultSchema = z.object({
  content: z.array(blockSchema).nullish(),
  structuredContent: z.unknown().optional(),
  isError: z.boolean().nullish(),
});
type Block = z.infer<typeof blockSchema>;

/** A server's answer as text of limited length, and images. Other content is replaced by a note that names it. */
export function toolResult(answer: unknown): ToolResult {
  const result = resultSchema.safeParse(answer).data;
  if (!result) return { ok: false, text: `The answer is not a tool result: ${clip(JSON.stringify(answer), 2000)}` };
  const { content, structuredContent: structured } = result;
  const images: Image[] = [];
  const parts = (content ?? []).map((block) => {
    const image = images.length < MOST_IMAGES ? imageIn(block, `image ${images.length + 1}`) : undefined;
    if (image) images.push(image);
    return image ? `[${image.name}]` : textOf(block);
  });
  // Most servers send the same value twice.
  const repeats = (part: string): boolean =>
    [structured, Object.values(structured ?? {}).length === 1 && Object.values(structured ?? {})[0]].some(
      (value) => value === part || isDeepStrictEqual(value, parseJson(part)),
    );
  if (structured !== undefined && structured !== null && !parts.some(repeats)) parts.push(JSON.stringify(structured));
  const text = clip(parts.join("\n"), MAX_CHARACTERS) || "(no output)";
  return { ok: !result.isError, text, ...(images.length > 0 && { images }) };
}

/** It is held to what an attached image may be. */
function imageIn(block: Block, name: string): Image | undefined {
  const { mimeType: mediaType, blob, data = blob } = block.resource ?? block;
  const image = attachmentSchema.safeParse({ kind: "image", name, mediaType, data }).data;
  return image?.kind === "image" ? { name, mediaType: image.mediaType, data: image.data } : undefined;
}

function textOf(block: Block): string {
  const { text, uri, mimeType } = block.resource ?? block;
  return text ?? `[${[block.type, mimeType, uri].filter(Boolean).join(" ")}: not shown]`;
}
