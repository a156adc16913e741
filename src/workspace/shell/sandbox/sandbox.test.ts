// What the sandbox promises on every system. The tests in `linux/` go further.
import fs from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { put, repository, tree, visibleFolder } from "../../../../test/support/folders.ts";
import { dial, listener, shellIn } from "../../../../test/support/shell.ts";

test.each(["plan", "agent"])("in %s mode everyday tools run, and what is protected stays so", async (mode) => {
  const [root, home] = [repository({ f: "old\n", ".gitignore": ".env\n" }), visibleFolder()];
  put(root, { ".env": "A=SECRET" });
  put(home, { ".ssh/id": "SECRET", "Library/Application Support/Firefox/cookies": "SECRET" });
  const before = [tree(join(root, ".git")), tree(home)];
  const shell = shellIn(root, { home });
  expect(await shell.shell.whyNoSandbox()).toBeUndefined();
  const run = shell[mode];

  const tools = await run('t=$(mktemp) && git log --format=%s > "$t" && cat "$t" && node -p "os.cpus().length > 0"');
  expect(tools.output).toBe("Start\ntrue");
  const read = await run("echo new > f; touch .git/x ~/x; cat .env ~/.ssh/id ~/Library/*/Firefox/cookies");
  expect(read.output).not.toContain("SECRET");
  expect(fs.readFileSync(join(root, "f"), "utf8")).toBe(mode === "agent" ? "new\n" : "old\n");
  expect([tree(join(root, ".git")), tree(home)]).toEqual(before);

  const path = join(visibleFolder(), "s");
  const listeners = await Promise.all([listener(), listener(path)]);
  expect((await run(`${dial(listeners[0].port)}; ${dial(path)}`)).blocked).toBeDefined();
  expect(listeners.map(({ connections }) => connections)).toEqual([0, 0]);
});
