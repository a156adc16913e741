import { fileURLToPath } from "node:url";
import type { ContentBlock, EmbeddedResourceResource } from "@agentclientprotocol/sdk";
import { type Attachment, attachmentSchema } from "../session/commands.ts";
import { decodeText } from "../text/decode.ts";
import { WaymarkError } from "../text/errors.ts";

export interface Prompt {
  text: string;
  attachments: Attachment[];
}

/** A link becomes an `@` mention, which the engine resolves by its own rules. Embedded content is attached. */
export function readPrompt(blocks: ContentBlock[]): Prompt {
  const parts = blocks.map(readBlock);
  const text = parts.reduce((all, part) => all + (/\S$/.test(all) && /^\S/.test(part.text) ? " " : "") + part.text, "");
  return { text: text.trim(), attachments: parts.flatMap((part) => part.attachments) };
}

function readBlock(block: ContentBlock): Prompt {
  switch (block.type) {
    case "text":
      return { text: block.text, attachments: [] };
    case "resource_link":
      return { text: mention(block.uri), attachments: [] };
    case "image":
      return { text: "", attachments: [image(block.uri ? nameOf(block.uri) : "image", block.mimeType, block.data)] };
    case "resource":
      return { text: nameOf(block.resource.uri), attachments: [embedded(block.resource)] };
    case "audio":
      throw new WaymarkError("invalid", "Waymark cannot listen to audio. Send text or an image.");
  }
}

function embedded(resource: EmbeddedResourceResource): Attachment {
  const name = nameOf(resource.uri);
  if ("text" in resource) return { kind: "text", name, text: resource.text };
  if (resource.mimeType?.startsWith("image/")) return image(name, resource.mimeType, resource.blob);
  const text = decodeText(Buffer.from(resource.blob, "base64"));
  if (text !== undefined) return { kind: "text", name, text };
  throw new WaymarkError("invalid", `${name} is neither text nor an image, so it cannot be attached.`);
}

function image(name: string, mediaType: string, data: string): Attachment {
  const parsed = attachmentSchema.safeParse({ kind: "image", name, mediaType, data });
  if (parsed.success) return parsed.data;
  throw new WaymarkError("invalid", `${name} cannot be attached: an image is PNG, JPEG, GIF or WebP, of up to 10 MB.`);
}

function mention(uri: string): string {
  const file = fileOf(uri);
  if (file) return `@"${file.path}"${file.lines}`;
  return /^https?:/i.test(uri) ? `@${uri}` : uri;
}

function nameOf(uri: string): string {
  const file = fileOf(uri);
  return file ? file.path + file.lines : uri;
}

/** Editors write a selection as `#L10-40`, `#L10-L40` or `#L10:40`. */
function fileOf(uri: string): { path: string; lines: string } | undefined {
  try {
    const [, first, last = first] = /#L(\d+)(?:[-:]L?(\d+))?$/.exec(uri) ?? [];
    return { path: fileURLToPath(uri), lines: first ? `:${first}-${last}` : "" };
  } catch {
    return undefined;
  }
}
