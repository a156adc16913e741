const IMAGE_TOKENS = 1500;

/** A rough count, for use until the provider gives its own: four characters of ASCII a token, and far fewer of others. */
export function estimateTokens(text: string, images = 0): number {
  const others = /[\u0080-\uffff]/.test(text) ? text.replace(/[^\u0080-\uffff]+/g, "").length : 0;
  return Math.ceil((text.length - others) / 4 + others * 0.7) + images * IMAGE_TOKENS;
}
