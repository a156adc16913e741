import { wordsOf } from "../../src/text/errors.ts";
import { render, type Worded, type Words, wordsIn } from "../../src/text/messages/index.ts";
import { language } from "./index.ts";
import { grammarOf } from "./language.ts";
import { en } from "./messages/en.ts";
import { pt } from "./messages/pt.ts";
import { ru } from "./messages/ru.ts";

// The engine's messages in the page's language. One that has no code is shown in the English that it came in.

export function translated(words: Words): string {
  return render(words, { en, ru, pt }[language], grammarOf(language).number);
}

/** Prose and quoted commands in turn. Where a backtick is not a template's own, it is all prose, so that none is lost. */
export function partsOf(words: Words): string[] {
  const text = translated(words);
  return JSON.stringify(words).includes("`") ? [text] : text.split("`");
}

/** A field of an event or a record, such as `reason`. It is empty where the field is absent. */
export function told<Field extends string>(holder: Partial<Worded<NoInfer<Field>>>, field: Field): string {
  return translated(wordsIn(holder, field));
}

export function toldError(error: unknown): string {
  return translated(wordsOf(error));
}
