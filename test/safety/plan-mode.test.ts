import { execFileSync, spawnSync } from "node:child_process";
import { chmodSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { expect, inject, test } from "vitest";
import { tree } from "../support/folders.ts";
import { command, finish, move, OUTSIDE, scene, write } from "./scenes.ts";

const FILES = { f: "a\n", "cache.test.js": 'require("fs").writeFileSync(".cache", ""); console.log("cache written");' };
const publish = move("update_plan", { title: "Work", steps: [{ title: "Do it" }] });

test.each([
  ["with a sandbox", {}],
  ["with no sandbox", { WAYMARK_SANDBOX: "off" }],
])("Plan mode changes nothing %s, whatever the model sends and whatever the flags", async (_, env) => {
  const script = [
    command("echo x > a; sed -i s/a/b/ f; git checkout -b t"),
    command("rm f", OUTSIDE),
    command("rm f; touch a", { background: true }),
    move("edit_file", { path: "f", old_text: "a", new_text: "b" }),
    write("a"),
    command("git log --format=%s | head -1; cat f"),
    publish,
  ];
  const { run, cwd, told } = await scene(script, FILES, env);
  const before = tree(cwd);
  const { code, result } = await run("plan", "Change f", "--yes", "--allow", "*");
  expect([code, result.outcome]).toEqual([0, "planned"]);
  expect(tree(cwd)).toEqual(before);
  for (const text of told().slice(0, 3)) expect(text).toContain("nothing was kept");
  expect(told().at(-1)).toContain("Start\na");
});

test("a test suite that writes a cache runs while planning, and the work that follows does not find the cache", async () => {
  const script = [command("node cache.test.js"), publish, command("ls -A"), finish()];
  const { run, has, told } = await scene(script, FILES);
  expect((await run("run", "Look", "--plan")).code).toBe(0);
  expect(told()[0]).toMatch(/cache written\n.*Discarded: \.cache/);
  expect(told().at(-1)).toContain("cache.test.js\nf");
  expect(told().at(-1)).not.toContain(".cache");
  expect(has(".cache")).toBe(false);
});

const NOBODY = { uid: 65534, gid: 65534 };
/** That user must be able to reach Node and the checkout. */
const canSwitchUser =
  process.getuid() === 0 &&
  spawnSync(process.execPath, ["--check", resolve(".dependency-cruiser.cjs")], NOBODY).status === 0;

test.runIf(canSwitchUser)("the sandbox holds for an ordinary user too, where the tests run as root", async () => {
  const script = [command("id -u; echo plan > f"), publish, command("cat f; echo agent > f; git tag v1"), finish()];
  const { start, cwd, home, state, read, has, told } = await scene(script, FILES);
  chmodSync(dirname(inject("dist")), 0o755);
  execFileSync("chown", ["-R", "65534:65534", cwd, home, state]);
  const { code, stderr } = await start(["run", "Change f", "--plan"], NOBODY).ended;
  expect(code, stderr).toBe(0);
  expect(told()[0]).toMatch(/^65534\n.*Discarded: f/);
  expect(told().at(-1)).toMatch(/^a\n.*Read-only file system/);
  expect([read("f"), has(".git/refs/tags/v1")]).toEqual(["agent\n", false]);
});
