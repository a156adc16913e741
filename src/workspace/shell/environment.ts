import { join } from "node:path";
import type { Env } from "../../system/env.ts";
import { statOf } from "./paths.ts";

const PROVIDER_KEY =
  /^(ANTHROPIC|OPENAI|OPENROUTER|OLLAMA|GEMINI|GOOGLE|GOOGLE_GENERATIVE_AI|WAYMARK)_(\w+_)?(API_KEY|AUTH_TOKEN|HEADERS)$/;
export const SECRET_NAME =
  /SECRET|PASSW(OR)?D|PASSPHRASE|CREDENTIAL|(TOKEN|APIKEY)S?(_|$)|(^|_)(KEYS?|PASS|PAT|AUTH|COOKIE|DSN|WEBHOOK|JWT)(_|$)|_PWD$/i;
/** Git refuses to start if one of these numbered settings is missing. */
const GIT_SETTING = /^GIT_CONFIG_KEY_\d+$/;
/** A proxy is out of reach in the sandbox, and would swallow requests to the run's own servers. */
const PROXY = /^(https?|all)_proxy$/i;
const URL_LOGIN = /(?<=:\/\/)[^\s/@]*:[^\s/@]*@/g;
/** Bash runs code from these before the command, so a name would no longer mean what the parser took it to. */
const SHELL_HOOK = /^(BASH_ENV|ENV|BASH_FUNC_.*|SHELLOPTS|BASHOPTS|CDPATH)$/;

/** Nobody is at a terminal: an editor returns at once, nothing pages and nothing prompts. */
const UNATTENDED = {
  EDITOR: "true",
  VISUAL: "true",
  GIT_EDITOR: "true",
  GIT_SEQUENCE_EDITOR: "true",
  PAGER: "cat",
  GIT_PAGER: "cat",
  GIT_TERMINAL_PROMPT: "0",
  TERM: "dumb",
  PYTHONUNBUFFERED: "1",
};

export function isProviderKey(name: string): boolean {
  return PROVIDER_KEY.test(name);
}

/** For a command that the user let out: their own variables, less the keys of model providers. */
export function outsideEnvironment(env: Env): Env {
  const kept = Object.entries(env).filter(([name]) => !isProviderKey(name) && !SHELL_HOOK.test(name));
  return { ...Object.fromEntries(kept), ...UNATTENDED };
}

/** For a command that nobody approved: nothing that looks like a secret. */
export function guardedEnvironment(env: Env): Env {
  const kept = Object.entries(outsideEnvironment(env))
    .filter(([name]) => GIT_SETTING.test(name) || !(SECRET_NAME.test(name) || PROXY.test(name)))
    .map(([name, value]) => [name, value?.replace(URL_LOGIN, "")]);
  return { ...Object.fromEntries(kept), GIT_OPTIONAL_LOCKS: "0" };
}

/**
 * Git LFS stores a copy of each file that git compares, even for `git status`, and a repository's own store is read-only
 * in the sandbox. So where one of these git folders has such a store, LFS is given another under `tmp`.
 */
export function withLfsStorage(env: Env, gitFolders: string[], tmp: string): Env {
  if (!gitFolders.some((folder) => statOf(join(folder, "lfs")))) return env;
  const next = Number(env.GIT_CONFIG_COUNT) || 0;
  return {
    ...env,
    GIT_CONFIG_COUNT: `${next + 1}`,
    [`GIT_CONFIG_KEY_${next}`]: "lfs.storage",
    [`GIT_CONFIG_VALUE_${next}`]: join(tmp, ".git-lfs"),
  };
}

/** The names of the variables that only a command which is let out gets. */
export function withheldVariables(env: Env): string[] {
  const guarded = guardedEnvironment(env);
  return Object.keys(outsideEnvironment(env)).filter((name) => !(name in guarded));
}
