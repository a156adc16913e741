import type { Env } from "../../workspace/files/paths.ts";

/** What a program needs in order to start and to reach the network. No key is among them. */
const INHERITED =
  /^(HOME|USER|LOGNAME|PATH|SHELL|TMPDIR|TZ|LANG|LC_\w+|XDG_\w+|(https?|no)_proxy|SSL_CERT_(FILE|DIR)|NODE_EXTRA_CA_CERTS)$/i;
const VARIABLE = /\$\{(?:env:)?(\w+)(?::-([^}]*))?\}/g;

/** A server gets the basics, and what its own entry gives it. */
export function serverEnvironment(own: Record<string, string> | undefined, env: Env): Env {
  const basics = Object.entries(env).filter(([name]) => INHERITED.test(name));
  return { ...Object.fromEntries(basics), ...withVariables(own, env) };
}

/** Fills in `${NAME}`, `${env:NAME}` and `${NAME:-default}`. */
export function withVariables(values: Record<string, string> | undefined, env: Env): Record<string, string> {
  const lookUp = (_: string, name: string, fallback?: string): string => {
    const value = env[name] ?? fallback;
    if (value === undefined) throw new Error(`its settings name the variable ${name}, which is not set`);
    return value;
  };
  return Object.fromEntries(Object.entries(values ?? {}).map(([key, value]) => [key, value.replace(VARIABLE, lookUp)]));
}
