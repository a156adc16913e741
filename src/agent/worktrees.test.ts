import fs from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { folder, git, repository } from "../../test/support/folders.ts";
import { openStore } from "../store/index.ts";
import { configure } from "./runtime/config.ts";

function setUp() {
  const main = repository({ "pk/a.txt": "" });
  const linked = join(folder(), "linked");
  git(main, "worktree", "add", "-q", linked);
  const file = join(folder(), "store.db");
  const closing = (store) => {
    onTestFinished(() => store.close());
    return store;
  };
  const at = (project) => closing(configure({ project, store: file, env: { HOME: folder() } }).store);
  return { main, linked, at, unshared: (key) => closing(openStore(file, key, Date.now)) };
}

const keptIn = async (store) => [(await store.rules.all()).map(({ text }) => text), await store.grants.all()];

test("a repository's worktrees share rules and grants, folder by folder", async () => {
  const { main, linked, at } = setUp();
  await at(main).rules.add("Use pnpm.");
  await at(linked).grants.add(["pnpm add"]);
  await at(join(linked, "pk")).rules.add("Only here.");

  expect(await keptIn(at(linked))).toEqual([["Use pnpm."], ["pnpm add"]]);
  expect(await keptIn(at(main))).toEqual([["Use pnpm."], ["pnpm add"]]);
  expect(await keptIn(at(join(main, "pk")))).toEqual([["Only here."], []]);
});

test("what a worktree stored under its own path is still found, and can be removed", async () => {
  const { main, linked, at, unshared } = setUp();
  await unshared(main).rules.add("Both.");
  await unshared(main).set("allowed prefixes", '["npm ci"]');
  await unshared(linked).rules.add("Both.");
  const { id } = await unshared(linked).rules.add("Mine.");
  await unshared(linked).set("allowed prefixes", '["git push"]');

  expect(await keptIn(at(main))).toEqual([
    ["Both.", "Mine."],
    ["npm ci", "git push"],
  ]);
  expect(await at(linked).rules.remove(id)).toBe(true);
  expect((await keptIn(at(linked)))[0]).toEqual(["Both."]);
});

test.each(["copyFileSync", "symlinkSync"])(
  "a folder that only claims to be a worktree, by %s, gets nothing",
  async (how) => {
    const { main, linked, at } = setUp();
    await at(main).grants.add(["git push"]);
    const stranger = folder();
    fs[how](join(linked, ".git"), join(stranger, ".git"));
    expect(await keptIn(at(stranger))).toEqual([[], []]);
  },
);
