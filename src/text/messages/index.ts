import { figure } from "../text.ts";
import { COMMAND_MESSAGES } from "./commands.ts";
import { FILE_MESSAGES } from "./files.ts";
import { MODEL_MESSAGES } from "./models.ts";
import { PROOF_MESSAGES } from "./proof.ts";
import { RUN_MESSAGES } from "./run.ts";

// The engine's messages to the user. Each has a code, by which a face can put it in its own language and terms.

/** In a template, `{name}` is a parameter, and `{name|step|steps}` is the word that goes with that number. */
export const ENGLISH = {
  sentences: "{first} {second}",
  lines: "{first}\n{second}",
  ...COMMAND_MESSAGES,
  ...FILE_MESSAGES,
  ...MODEL_MESSAGES,
  ...PROOF_MESSAGES,
  ...RUN_MESSAGES,
} as const;

export type MessageCode = keyof typeof ENGLISH;

/** A message as a code and its parameters, which may be messages too. Later releases add codes. */
export interface Coded {
  code: string;
  params?: Record<string, string | number | Coded>;
}

/** A message, or text that has no code: a server's, a model's or a program's own words. */
export type Words = Coded | string;

/** English text in a field, and its code in the field beside it. */
export type Worded<Field extends string> = { [Name in Field]: string } & { [Name in `${Field}Coded`]?: Coded };

type NamesIn<Template> = Template extends `${string}{${infer Name}}${infer Rest}`
  ? (Name extends `${infer Counted}|${string}` ? Counted : Name) | NamesIn<Rest>
  : never;

type ParamsOf<Code extends MessageCode, Name extends string = NamesIn<(typeof ENGLISH)[Code]>> = [Name] extends [never]
  ? []
  : [params: Record<Name, Words | number>];

export const PLACEHOLDER = /\{(\w+)(?:\|([^|}]*)\|([^}]*))?\}/g;

export function say<Code extends MessageCode>(code: Code, ...[params]: ParamsOf<Code>): Coded {
  return params ? { code, params } : { code };
}

/** One message after another. Those that are absent are left out. */
export function sentences(...all: (Words | false | undefined)[]): Words {
  const [start = "", ...rest] = all.flatMap((words) => words || []);
  return rest.reduce((first, second) => say("sentences", { first, second }), start);
}

/** Each on a line of its own. They are joined by halves, so that a long list does not nest deeply. */
export function inLines(all: Words[]): Words {
  if (all.length < 2) return all[0] ?? "";
  const half = Math.ceil(all.length / 2);
  return say("lines", { first: inLines(all.slice(0, half)), second: inLines(all.slice(half)) });
}

export function render(words: Words, templates: Record<string, string>, number: (value: number) => string): string {
  if (typeof words === "string") return words;
  return (templates[words.code] ?? words.code).replace(PLACEHOLDER, (_, name, one, several) => {
    const value = words.params?.[name] ?? "";
    if (one !== undefined) return value === 1 ? one : several;
    return typeof value === "number" ? number(value) : render(value, templates, number);
  });
}

export function english(words: Words): string {
  return render(words, ENGLISH, figure);
}

/** For example, `worded("reason", …)` gives `reason` in English, and `reasonCoded`. */
export function worded<Field extends string>(field: Field, words: Words): Worded<Field>;
export function worded<Field extends string>(field: Field, words: Words | undefined): Partial<Worded<Field>>;
export function worded(field: string, words: Words | undefined): Record<string, Words | undefined> {
  return typeof words === "object" ? { [field]: english(words), [`${field}Coded`]: words } : { [field]: words };
}

/**
 * Reads back what `worded` wrote. The text is what counts, so a code that does not give that text is passed over:
 * another release stored it, or the text has been replaced since.
 */
export function wordsIn<Field extends string>(holder: Partial<Worded<NoInfer<Field>>>, field: Field): Words {
  const fields: Record<string, unknown> = holder;
  const text = String(fields[field] ?? "");
  const coded = fields[`${field}Coded`] as Coded | undefined;
  return coded && english(coded) === text ? coded : text;
}
