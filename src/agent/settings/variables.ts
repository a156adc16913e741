import type { Env } from "../../system/env.ts";

const VARIABLE = /\$\{(?:env:)?(\w+)(?::-([^${}]*))?\}/g;

/**
 * Fills in `${NAME}` and `${NAME:-default}`. One that is unset is reported and left as it is, since an empty text could
 * turn `${DIR}/` into `/`.
 */
export function expandVariables(text: string, env: Env, onUnset: (name: string) => void): string {
  return text.replace(VARIABLE, (whole, name: string, fallback: string | undefined) => {
    const value = env[name] || fallback;
    if (value === undefined) onUnset(name);
    return value ?? whole;
  });
}

export function variablesIn(text: string): string[] {
  return [...text.matchAll(VARIABLE)].map(([, name = ""]) => name);
}
