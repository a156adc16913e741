import type { Env } from "../../system/env.ts";

/** What a program needs in order to start and to reach the network. No key is among them. */
const INHERITED =
  /^(HOME|USER|LOGNAME|PATH|SHELL|TMPDIR|TZ|LANG|LC_\w+|XDG_\w+|(https?|no)_proxy|SSL_CERT_(FILE|DIR)|NODE_EXTRA_CA_CERTS)$/i;

/** A server gets the inherited variables, and the `env` of its own settings. */
export function serverEnvironment(own: Env | undefined, env: Env): Env {
  return { ...Object.fromEntries(Object.entries(env).filter(([name]) => INHERITED.test(name))), ...own };
}
