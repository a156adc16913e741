import * as z from "zod";
import type { Attachment } from "../../src/session/commands.ts";
import type { FilePatch } from "../ui/patch.ts";

const LINES_AROUND = 3;

export const commentSchema = z.object({
  path: z.string(),
  number: z.number(),
  /** The line with its sign. A comment shows wherever a diff has this line at this place. */
  line: z.string(),
  /** The diff around it. */
  excerpt: z.string(),
  text: z.string(),
  /** The step in whose diff it was written. */
  step: z.string().optional(),
});

export type LineComment = z.infer<typeof commentSchema>;
type Anchor = Pick<LineComment, "path" | "number" | "line">;

export function keyOf({ path, number, line }: Anchor): string {
  return JSON.stringify([path, number, line]);
}

export function commentOn({ path, lines }: FilePatch, index: number): LineComment {
  const { number = 0, text: line = "" } = lines[index] ?? {};
  const excerpt = lines
    .slice(Math.max(0, index - LINES_AROUND), index + LINES_AROUND + 1)
    .map((near) => `${near === lines[index] ? ">" : " "} ${near.text}`)
    .join("\n");
  return { path, number, line, excerpt, text: "" };
}

/** One that holds only spaces so far is neither counted nor sent. */
export function writtenOf(comments: LineComment[]): LineComment[] {
  return comments.filter(({ text }) => text.trim());
}

export function placeOf({ path, number }: Anchor): string {
  return `${path}:${number}`;
}

/**
 * One message with all the comments. An `@` in a message attaches a file or fetches a page, so the code goes in
 * attachments, and each path in a code span that cannot be read as a mention.
 */
export function messageOf(comments: LineComment[], heading: string): { text: string; attachments: Attachment[] } {
  const span = (comment: LineComment): string =>
    `\`${placeOf(comment)
      .replace(/[`\n]/g, " ")
      .replace(/^(?=@)/, "./")}\``;
  const attachments = comments.map((comment): Attachment => {
    const where = comment.line.startsWith("-")
      ? "was removed, and is numbered as it was before"
      : "may have moved since";
    const text = `The user comments on the line of this diff that is marked with ">". The line ${where}.\n${comment.excerpt}`;
    return { kind: "text", name: placeOf(comment), text };
  });
  const text = [heading, ...comments.map((comment) => `${span(comment)}\n${comment.text.trim()}`)].join("\n\n");
  return { text, attachments };
}
