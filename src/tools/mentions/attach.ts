import { isDeepStrictEqual } from "node:util";
import type { Attachment } from "../../session/commands.ts";
import type { Env } from "../../system/env.ts";
import { messageOf } from "../../text/errors.ts";
import { headline } from "../../text/text.ts";
import { Layout } from "../../workspace/files/access/layout.ts";
import { causeOf } from "../../workspace/files/errors.ts";
import type { ResolvedMention } from "./contents.ts";
import { attachDiff } from "./diff.ts";
import { attachPath, pathExists } from "./path.ts";
import { type Mention, scanMentions } from "./scan.ts";

const MAX_NAME = 200;
const MAX_MENTIONS = 50;
const MAX_TOTAL_CHARACTERS = 1_000_000;

export interface MentionOptions {
  root: string;
  env: Env;
  state?: string;
}

export interface Mentioned {
  attachments: Attachment[];
  warnings: string[];
  /** The hashes of the project's files among them, as in a tool's result. */
  seen: Record<string, string>;
}

export async function attachAll(text: string, options: MentionOptions): Promise<Mentioned> {
  const layout = new Layout(options);
  const known = new Map<string, boolean>();
  const mentions = scanMentions(text, (path) => {
    if (!known.has(path)) known.set(path, pathExists(layout, path));
    return known.get(path) ?? false;
  });
  const result: Mentioned = { attachments: [], warnings: [], seen: {} };
  let characters = 0;
  for (const [index, mention] of mentions.entries()) {
    if (index === MAX_MENTIONS || characters > MAX_TOTAL_CHARACTERS) {
      result.warnings.push(`The message mentions too much: ${nameOf(mention)} and what follows are not attached.`);
      break;
    }
    try {
      const { attachment, warning, seen } = await attach(mention, layout);
      if (result.attachments.some((other) => isDeepStrictEqual(other, attachment))) continue;
      result.attachments.push(attachment);
      if (warning) result.warnings.push(warning);
      Object.assign(result.seen, seen);
      characters += lengthOf(attachment);
    } catch (error) {
      const cause = causeOf(error);
      result.warnings.push(`${nameOf(mention)} is not attached: ${cause ? `${cause}.` : messageOf(error)}`);
    }
  }
  return result;
}

async function attach(mention: Mention, layout: Layout): Promise<ResolvedMention> {
  if (mention.kind === "url") return attachPage(mention.url);
  return mention.kind === "diff" ? attachDiff(layout) : attachPath(layout, mention);
}

async function attachPage(address: string): Promise<ResolvedMention> {
  const { fetchPage, webAddress } = await import("../web-page.ts");
  const url = webAddress(address);
  if (typeof url === "string") throw new Error(url);
  const { ok, text } = await fetchPage(url, {});
  if (!ok) throw new Error(text.split("\n", 1)[0]);
  return { attachment: { kind: "text", name: address, text } };
}

function nameOf(mention: Mention): string {
  switch (mention.kind) {
    case "diff":
      return "@diff";
    case "url":
      return headline(`@${mention.url}`, MAX_NAME);
    case "path":
      return headline(mention.dropped ? mention.path : `@${mention.path}`, MAX_NAME);
  }
}

function lengthOf(attachment: Attachment): number {
  return attachment.kind === "text" ? attachment.text.length : 0;
}
