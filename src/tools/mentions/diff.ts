import { clip } from "../../text/text.ts";
import { inRepository } from "../../workspace/files/access/git-folders.ts";
import type { Layout } from "../../workspace/files/access/layout.ts";
import { formatPaths } from "../../workspace/files/search/list.ts";
import { askGit, comparisonWith } from "../../workspace/git.ts";
import { inlineFiles, MAX_CHARACTERS, type ResolvedMention } from "./contents.ts";

/** All that is not committed: staged, unstaged and new. */
export async function attachDiff(layout: Layout): Promise<ResolvedMention> {
  if (!inRepository(layout.dir)) throw new Error("the project is not in a git repository.");
  const base = await askGit(layout, "rev-parse", "--verify", "HEAD").catch(() =>
    askGit(layout, "hash-object", "-t", "tree", "/dev/null"),
  );
  const compare = [...(await comparisonWith(layout, base.trim())), "--relative", "--no-renames"];
  const changed = names(await askGit(layout, ...compare, "--name-only", "-z"));
  const secrets = changed.filter((path) => layout.isSecret(path));
  const exclusions = secrets.map((path) => `:(exclude,literal)${path}`);
  const patch = await askGit(layout, ...compare, "-p", "--", ".", ...exclusions);
  const untracked = names(await askGit(layout, "ls-files", "--others", "--exclude-standard", "-z"));
  const added = inlineFiles(layout, untracked);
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
