import type { Lane } from "../session/state.ts";

const IMAGE_TOKENS = 1500;

/** A rough count, for use until the provider gives its own: four characters of ASCII a token, and far fewer of others. */
export function estimateTokens(text: string, images = 0): number {
  const others = /[\u0080-\uffff]/.test(text) ? text.replace(/[^\u0080-\uffff]+/g, "").length : 0;
  return Math.ceil((text.length - others) / 4 + others * 0.7) + images * IMAGE_TOKENS;
}

/** The size of the lane's next request: its conversation, and what waits in its inbox. */
export function contextUsed({ conversation, inbox }: Lane): number {
  return inbox.reduce((sum, note) => sum + estimateTokens(note.text, note.images?.length), conversation?.tokens ?? 0);
}
