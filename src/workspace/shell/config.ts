import { homedir } from "node:os";
import { resolve } from "node:path";
import type { Env } from "../../system/env.ts";
import { existing, trustedPath } from "./paths.ts";
import type { Copy, ShellConfig } from "./sandbox/sandbox.ts";

export interface ShellOptions {
  root: string;
  state: string;
  env: Env;
  /** Makes commands work on this copy, which they see at the project's own path. */
  copy?: Copy;
  skillFolders?(): string[];
  /** Called before each command. If it throws, the command does not start. */
  guard?(): Promise<void>;
}

export function shellConfigOf({ root, state, env, copy, skillFolders }: ShellOptions): ShellConfig {
  const real = (path: string): string => existing([path])[0] ?? resolve(path);
  return {
    root: real(root),
    state: real(state),
    home: real(env.HOME || homedir()),
    env,
    skillFolders,
    path: trustedPath(env, real(root)),
    copy: copy && { dir: real(copy.dir), ignored: copy.ignored },
  };
}
