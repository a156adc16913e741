import type { Env } from "../../system/env.ts";
import { visibleText } from "../../text/display.ts";
import { expandVariables, variablesIn } from "./variables.ts";

/** The headers whose variables are set, with those filled in. */
export function usableHeaders(
  headers: Record<string, string>,
  env: Env,
  warnings: Set<string>,
): Record<string, string> {
  const usable = Object.entries(headers).flatMap(([name, written]) => {
    const unset: string[] = [];
    const value = expandVariables(written, env, (variable) => unset.push(variable));
    if (unset.length === 0) return [[name, value]];
    warnings.add(visibleText(`The header "${name}" is left out, because ${unset[0]} is not set.`));
    return [];
  });
  return Object.fromEntries(usable);
}

/** For the question of trust, which is stored: it names the variables that would be sent, and shows no value. */
export function describeHeaders(headers: Record<string, string>): string[] {
  return Object.entries(headers).map(([name, value]) => {
    const variables = variablesIn(value).map((variable) => `\${${variable}}`);
    return `header ${JSON.stringify(name)}, with ${variables.join(" and ") || "the value in the file"}`;
  });
}
