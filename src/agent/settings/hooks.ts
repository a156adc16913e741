import * as z from "zod";
import { matches } from "../../engine/hooks/format/matching.ts";
import type { Hook } from "../../engine/hooks/port.ts";
import { HOOK_EVENTS, type HookEvent } from "../../session/hooks.ts";
import { visibleLine } from "../../text/display.ts";
import { spelledName } from "../../text/spelling.ts";
import { headline } from "../../text/text.ts";

const SECONDS = "must be a number of seconds above 0";
const DAY_S = 86_400;
const flag = z.boolean("must be true or false").optional();
const text = z.string("must be text in quotes");

const handlerSchema = z
  .object(
    {
      type: text.trim().toLowerCase().optional(),
      command: text
        .trim()
        .max(100_000, "is too long")
        .regex(/^[^\0]*$/, "must not hold a NUL character")
        .optional(),
      args: z.array(text, "must be a list of texts").optional(),
      if: text.optional(),
      timeout: z.coerce.number(SECONDS).positive(SECONDS).nullish(),
      async: flag,
      outside: flag,
    },
    'must be an object with a "command"',
  )
  .refine(({ type = "command", command }) => type !== "command" || command, 'must have a "command"');

export const groupSchema = z.object(
  {
    matcher: text.refine(isMatcher, "is not a valid regular expression").nullish(),
    hooks: z.array(handlerSchema, "must be a list of hooks"),
  },
  'must be an object with "hooks"',
);

/** Each message completes a sentence that starts with the setting's name. */
export const hooksSchema = z.record(
  z.string(),
  z.array(groupSchema, 'must be a list, such as [{ "matcher": "Edit", "hooks": […] }]'),
  "must be an object with an entry for each event",
);

export type WrittenHooks = z.output<typeof hooksSchema>;

function isMatcher(matcher: string): boolean {
  try {
    matches(matcher, "");
    return true;
  } catch {
    return false;
  }
}

export function eventNamed(name: string): HookEvent | undefined {
  return spelledName(name, HOOK_EVENTS);
}

/** Why Waymark cannot run a hook, as a clause; `undefined` where it can. */
export function whyUnsupported(event: string, { type = "command" }: { type?: string }): string | undefined {
  if (!eventNamed(event)) return `the events are ${HOOK_EVENTS.join(", ")}`;
  return type === "command" ? undefined : `its type is "${type}", and only "command" is supported`;
}

/** The hooks that can run, as one list. Each of the others adds a warning. */
export function listHooks(written: WrittenHooks | undefined, ofProject: boolean, warnings?: Set<string>): Hook[] {
  return Object.entries(written ?? {}).flatMap(([name, groups]) =>
    groups.flatMap(({ matcher, hooks }) =>
      hooks.flatMap(({ type, command = "", args, timeout, ...rest }): Hook[] => {
        const [event, why] = [eventNamed(name), whyUnsupported(name, { type })];
        if (why) warnings?.add(visibleLine(`A hook for "${headline(name, 60)}" is ignored: ${why}.`));
        if (why || !event) return [];
        const line = args ? [command, ...args].map(asWord).join(" ") : command;
        const limit = timeout ? Math.min(timeout, DAY_S) : undefined;
        return [{ event, matcher: matcher ?? undefined, command: line, timeout: limit, ...rest, ofProject }];
      }),
    ),
  );
}

/** With `args` no shell reads the words, and only the project's folder is filled in. */
function asWord(word: string): string {
  return `'${word.replaceAll("'", "'\\''").replace(/\$\{CLAUDE_PROJECT_DIR\}/g, () => `'"$CLAUDE_PROJECT_DIR"'`)}'`;
}

/** All that decides what a hook does, on one line. */
export function describeHook({ event, matcher, if: rule, command, outside }: Hook): string {
  const on = [matcher && ` on ${JSON.stringify(matcher)}`, rule && ` if ${JSON.stringify(rule)}`].filter(Boolean);
  return `${event} hook${on.join("")} runs ${JSON.stringify(command)} ${outside ? "outside" : "in"} the sandbox`;
}
