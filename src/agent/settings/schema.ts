import * as z from "zod";
import { splitList } from "../../plan/file/reading/steps/values.ts";
import { REQUIREMENTS } from "../../session/commands.ts";
import { EFFORTS } from "../../session/effort.ts";
import { dollarsIn, PRICE_FORM, pricesIn } from "../../text/prices.ts";
import { hooksSchema } from "./hooks.ts";

const text = z.string("must be text in quotes").trim().min(1, "must not be empty");

/** A number, or one as people write it: `"32000"`, `"32,000"`, `"32k"`. */
function amount(schema: z.ZodNumber): z.ZodType<number> {
  return z.preprocess((value) => {
    const match =
      typeof value === "string" && /^(\d+(?:\.\d{1,2})?)([km]?)$/i.exec(value.trim().replace(/[,_\s](?=\d{3}\b)/g, ""));
    return match ? Number(match[1]) * ({ k: 1e3, m: 1e6 }[match[2]?.toLowerCase() ?? ""] ?? 1) : value;
  }, schema);
}

const REQUIRE = 'must be "verified", "proved" or "none"';
const EFFORT = `must be one of ${EFFORTS.join(", ")}`;
const effort = z.string(EFFORT).trim().toLowerCase().pipe(z.enum(EFFORTS, EFFORT));
const PORT = "must be a port, from 1 to 65535";
const WHOLE = "must be a whole number above 0";
const whole = amount(z.int(WHOLE).positive(WHOLE));

const DOLLARS = "must be an amount of US dollars, such as 2.50";
const dollars = z.preprocess(
  (value) => (typeof value === "string" ? (dollarsIn(value) ?? value) : value),
  z.number(DOLLARS).nonnegative(DOLLARS),
);
const price = z.strictObject(
  { input: dollars, output: dollars, cacheRead: dollars.optional(), cacheWrite: dollars.optional() },
  'must have "input" and "output", and may have "cacheRead" and "cacheWrite"',
);

const list = z.preprocess(
  (value) => (typeof value === "string" ? splitList(value) : value),
  z.array(text, "must be a list of texts"),
);

/** Ports and switches are often written without quotes. */
const word = z.union([z.string(), z.number(), z.boolean()], "must be text").transform(String);
const words = z.record(z.string(), word, "must be an object of names and texts");

export const mcpServer = z
  .object(
    {
      command: text.optional(),
      args: z.array(word, "must be a list of texts").optional(),
      env: words.optional(),
      cwd: text.optional(),
      url: text.optional(),
      type: text.optional(),
      headers: words.optional(),
      oauth: z
        .object(
          {
            clientId: word.optional(),
            clientSecret: word.optional(),
            callbackPort: amount(z.int(PORT).min(1, PORT).max(65_535, PORT)).optional(),
            scopes: z.preprocess((value) => (Array.isArray(value) ? value.join(" ") : value), text).optional(),
          },
          "must be an object",
        )
        .optional(),
      disabled: z.boolean("must be true or false").optional(),
    },
    'must be an object with a "command" or a "url"',
  )
  .refine(({ command, url, disabled }) => disabled || !command !== !url, 'must have either a "command" or a "url"');

/** Each message completes a sentence that starts with the setting's name. */
export const writtenSchema = z
  .object({
    model: text,
    planModel: text,
    fallbackModel: text,
    effort,
    planEffort: effort,
    baseUrl: text,
    headers: words,
    wire: z
      .string('must be "tools" or "schema"')
      .trim()
      .toLowerCase()
      .pipe(z.enum(["tools", "schema"], 'must be "tools" or "schema"')),
    context: whole,
    maxMoves: whole,
    maxTokens: whole,
    maxMinutes: amount(z.number("must be a number above 0").positive("must be a number above 0")),
    maxCost: dollars.refine((amount) => amount > 0, "must be above 0"),
    prices: z.preprocess(
      (value) => (typeof value === "string" ? (pricesIn(value) ?? value) : value),
      z.record(z.string(), price, `must have an entry for each model, or be ${PRICE_FORM}`),
    ),
    notify: z.preprocess(
      (value) => ({ true: "auto", false: "off" })[String(value)] ?? String(value).trim().toLowerCase(),
      z.enum(["auto", "bell", "title", "off"], 'must be "auto", "bell", "title" or "off"'),
    ),
    tries: whole,
    guided: z.union([z.boolean(), z.stringbool()], "must be true or false"),
    require: z.string(REQUIRE).trim().toLowerCase().pipe(z.enum(REQUIREMENTS, REQUIRE)),
    check: text,
    proof: z.union([z.boolean(), z.stringbool()], "must be true or false"),
    tests: list,
    instructions: z.preprocess(
      (value) => (Array.isArray(value) ? value.join("\n") : value),
      z.string("must be text in quotes"),
    ),
    only: list,
    never: list,
    never_run: list,
    allow: list,
    hooks: hooksSchema,
    mcpServers: z.record(z.string(), mcpServer, "must be an object with an entry for each server"),
  })
  .partial();

/** The settings of one source, as they are written there. */
export type Written = z.infer<typeof writtenSchema>;
export type WrittenServer = z.infer<typeof mcpServer>;

export const KEYS = writtenSchema.keyof().options;
