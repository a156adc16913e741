import type { Env } from "../system/env.ts";
import { WaymarkError } from "../text/errors.ts";

/** The settings for requests that only `WAYMARK_*` environment variables give. */
export interface EnvSettings {
  retries: number;
  /** How long a server may send nothing at all. */
  stallSeconds: number;
  maxOutputTokens: number | undefined;
  /** For the `local` provider. */
  threads: number | undefined;
}

export function readEnvSettings(env: Env): EnvSettings {
  const whole = (least: number) => (value: number) => Number.isInteger(value) && value >= least;
  return {
    retries: numberIn(env, "WAYMARK_RETRIES", "a whole number", whole(0)) ?? 4,
    stallSeconds:
      numberIn(env, "WAYMARK_STALL_SECONDS", "above 0 and at most 86400", (value) => value > 0 && value <= 86_400) ??
      300,
    maxOutputTokens: numberIn(env, "WAYMARK_MAX_OUTPUT_TOKENS", "a whole number above 0", whole(1)),
    threads: numberIn(env, "WAYMARK_THREADS", "a whole number above 0", whole(1)),
  };
}

function numberIn(env: Env, name: string, expected: string, fits: (value: number) => boolean): number | undefined {
  const text = env[name]?.trim();
  if (!text) return undefined;
  if (!fits(Number(text))) throw new WaymarkError("invalid", `${name} must be ${expected}, not "${text}".`);
  return Number(text);
}

/** The first of these variables that holds more than white space. */
export function firstSet(env: Env, names: readonly string[]): { name: string; value: string } | undefined {
  return names.map((name) => ({ name, value: env[name]?.trim() ?? "" })).find(({ value }) => value !== "");
}
