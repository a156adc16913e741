import { chmodSync } from "node:fs";
import { join } from "node:path";
import { proving } from "../proof/support.ts";
import { git, put } from "../support/folders.ts";

export const IDENTITY = {
  GIT_AUTHOR_NAME: "test",
  GIT_AUTHOR_EMAIL: "test@example.invalid",
  GIT_COMMITTER_NAME: "test",
  GIT_COMMITTER_EMAIL: "test@example.invalid",
  GIT_CONFIG_NOSYSTEM: "1",
};

/** `proving`, with `commit` on, and ways to look at the repository. */
export async function committing(files, steps, options = {}) {
  const made = await proving(files, steps, { commit: true, ...options, env: { ...IDENTITY, ...options.env } });
  return { ...made, ...looking(made.root) };
}

export function looking(root) {
  return {
    git: (...args) => git(root, ...args),
    subjects: () => git(root, "log", "--reverse", "--format=%s").split("\n"),
    changedBy: (commit) => git(root, "show", "--format=", "--name-status", "--no-renames", commit).split("\n"),
    hook: (name, script, folder = ".git/hooks") => {
      put(root, { [join(folder, name)]: `#!/bin/sh\n${script}\n` });
      chmodSync(join(root, folder, name), 0o755);
    },
  };
}
