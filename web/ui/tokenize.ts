import { Lexer, type Token, Tokenizer } from "marked";

const MAX_LENGTH = 100_000;
/** How many characters may be searched for closing `*` marks. Past that, emphasis stays as it was typed. */
const EMPHASIS_BUDGET = 3_000_000;

/** Each `*` searches the rest of its paragraph for a partner, so a model stuck in a loop could hold up the page for minutes. */
class BoundedTokenizer extends Tokenizer {
  #budget = EMPHASIS_BUDGET;

  override emStrong(...args: Parameters<Tokenizer["emStrong"]>): ReturnType<Tokenizer["emStrong"]> {
    const [rest] = args;
    if (/^[*_]/.test(rest)) this.#budget -= rest.length;
    return this.#budget > 0 ? super.emStrong(...args) : undefined;
  }
}

/** Markdown's tokens, or `undefined` for a text that is too long or too deep and is better shown as it is. */
export function tokenize(text: string): Token[] | undefined {
  if (text.length > MAX_LENGTH) return undefined;
  try {
    return Lexer.lex(text, { gfm: true, breaks: true, tokenizer: new BoundedTokenizer() });
  } catch {
    // Thousands of nested quotes overflow the stack.
    return undefined;
  }
}
