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

/** A field of an event or a record, such as `reason`. It is empty where the field is absent. */
export function told<Field extends string>(holder: Partial<Worded<NoInfer<Field>>>, field: Field): string {
  return translated(wordsIn(holder, field));
}

export function toldError(error: unknown): string {
  return translated(wordsOf(error));
}
