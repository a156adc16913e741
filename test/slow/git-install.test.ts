import { cpSync, existsSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { launch } from "../support/cli.ts";
import { folder, git, repository } from "../support/folders.ts";
import { checkout, consumerOf, expectWorkingCommand, expectWorkingLibrary } from "../support/installed.ts";

/** The URL of a repository that holds the working tree as it is now. */
function published() {
  const remote = repository();
  const files = git(checkout, "ls-files", "-z", "--cached", "--others", "--exclude-standard").split("\0");
  for (const file of files.filter((path) => path && existsSync(join(checkout, path)))) {
    cpSync(join(checkout, file), join(remote, file));
  }
  git(remote, "add", "-A");
  git(remote, "commit", "-qm", "Publish");
  return `git+${pathToFileURL(remote)}`;
}

test("installed from a git URL, the command and the library work", { timeout: 600_000 }, async () => {
  const project = await consumerOf(published());
  await Promise.all([expectWorkingCommand(join(project, "node_modules/.bin/waymark")), expectWorkingLibrary(project)]);
});

test("a global install straight from git, which npm gets wrong, stops and names the way that works", async () => {
  const install = ["install", "--loglevel=error", "--global", "--prefix", folder(), "--prefer-offline", published()];
  const { code, stderr } = await launch("npm", install, { cwd: folder() }).ended;
  expect(code).not.toBe(0);
  expect(stderr).toContain("npm pack --silent 'git+file:");
});
