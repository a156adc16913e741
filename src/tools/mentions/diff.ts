import { execFile } from "node:child_process";
import { clip } from "../../session/text.ts";
import { codeOf } from "../../workspace/files/errors.ts";
import { inRepository } from "../../workspace/files/git-folders.ts";
import type { Layout } from "../../workspace/files/layout.ts";
import { formatPaths } from "../../workspace/files/list.ts";
import { isSecret } from "../../workspace/files/secrets.ts";
import { bundle, MAX_CHARACTERS, type Piece } from "./piece.ts";

const MAX_OUTPUT_BYTES = 16 * 1024 * 1024;
const TIME_LIMIT_MS = 30_000;

/** All that is not committed: staged, unstaged and new. It uses plumbing, since `git diff` may rewrite the index. */
export async function attachDiff(layout: Layout): Promise<Piece> {
  if (!inRepository(layout.dir)) throw new Error("the project is not in a git repository.");
  const base = await git(layout, "rev-parse", "--verify", "HEAD").catch(() =>
    git(layout, "hash-object", "-t", "tree", "/dev/null"),
  );
  const compare = ["diff-index", "--relative", "--no-renames", "--no-ext-diff", "--no-textconv", base.trim()];
  const secrets = names(await git(layout, ...compare, "--name-only", "-z")).filter(isSecret);
  const patch = await git(layout, ...compare, "-p", "--", ".", ...secrets.map((path) => `:(exclude,literal)${path}`));
  const untracked = names(await git(layout, "ls-files", "--others", "--exclude-standard", "-z"));
  const added = await bundle(layout, untracked);
  const sections = [
    clip(patch.trimEnd(), MAX_CHARACTERS),
    secrets.length > 0 && `Secret files, left out:\n${formatPaths(secrets)}`,
    untracked.length > 0 && `Untracked files:\n${formatPaths(untracked)}${added.text}`,
  ];
  return {
    attachment: {
      kind: "text",
      name: "diff",
      text: sections.filter(Boolean).join("\n\n") || "No uncommitted changes.",
    },
    warning: patch.length > MAX_CHARACTERS ? "@diff is long, so only a part of it is attached." : undefined,
    seen: added.seen,
  };
}

function names(output: string): string[] {
  return output.split("\0").slice(0, -1);
}

function git({ dir, env }: Layout, ...args: string[]): Promise<string> {
  const { PATH = process.env.PATH, HOME, XDG_CONFIG_HOME } = env;
  const options = {
    cwd: dir,
    env: { PATH, HOME, XDG_CONFIG_HOME },
    maxBuffer: MAX_OUTPUT_BYTES,
    timeout: TIME_LIMIT_MS,
  };
  const settings = ["--no-optional-locks", "-c", "core.fsmonitor=false", "-c", "core.quotePath=false"];
  return new Promise((resolve, reject) => {
    execFile("git", [...settings, ...args], options, (error, stdout, stderr) => {
      const cutPatch = codeOf(error) === "ERR_CHILD_PROCESS_STDIO_MAXBUFFER" && args.includes("-p");
      if (!error || cutPatch) resolve(stdout);
      else reject(new Error(`git failed: ${(stderr || error.message).split("\n", 1)[0]}`));
    });
  });
}
