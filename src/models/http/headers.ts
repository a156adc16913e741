import type { Env } from "../../system/env.ts";
import { WaymarkError } from "../../text/errors.ts";
import { HEADER_NAME } from "../../text/headers.ts";

/** Extra request headers. Their values may be secrets, so no message repeats one. An empty value removes the header. */
export type ExtraHeaders = Record<string, string>;

/** Commands need these, and they are no secret, whatever a header holds. */
const PLAIN_VARIABLE = /^(HOME|PATH|PWD|USER|LOGNAME|HOSTNAME|SHELL|TMPDIR|LANG|LC_\w+|XDG_\w+)$/;

/** The headers together, with their names in lower case. Later ones win. Throws for one that cannot be sent. */
export function mergeHeaders(...sets: (ExtraHeaders | undefined)[]): ExtraHeaders {
  const entries = sets.flatMap((set) => Object.entries(set ?? {}));
  for (const [name, value] of entries) {
    if (!HEADER_NAME.test(name))
      throw new WaymarkError("invalid", "A header's name must be one word, with no colon, such as X-Team.");
    if (!/^[\t -~]*$/.test(value.trim()))
      throw new WaymarkError(
        "invalid",
        `The header ${name} holds a character that no header can: give its value again.`,
      );
  }
  return Object.fromEntries(entries.map(([name, value]) => [name.toLowerCase(), value.trim()]));
}

/** A request's own headers, with the extra ones in their place. All names are in lower case. */
export function withExtra(own: Record<string, string> | undefined, extra: ExtraHeaders): Record<string, string> {
  return Object.fromEntries(Object.entries({ ...own, ...extra }).filter(([, value]) => value !== ""));
}

/** What to mask in a server's words: each value, and its last word, which follows a scheme such as `Bearer`. */
export function secretsIn(headers: ExtraHeaders): string[] {
  return Object.values(headers).flatMap((value) => [value, value.slice(value.lastIndexOf(" ") + 1)]);
}

/**
 * The environment for commands, less the variables that a header's secret came from, whatever their names. A short plain
 * word, such as `production`, is not taken for a secret.
 */
export function withoutHeaderSecrets(env: Env, headers: ExtraHeaders | undefined): Env {
  if (!headers) return env;
  const values = Object.values(headers);
  const isSecret = (text: string): boolean =>
    text.length >= 8 && !/^[a-z]{1,12}$/.test(text) && values.some((value) => value.includes(text));
  return Object.fromEntries(
    Object.entries(env).filter(([name, value = ""]) => PLAIN_VARIABLE.test(name) || !isSecret(value.trim())),
  );
}
