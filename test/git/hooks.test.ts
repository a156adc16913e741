import { expect, test } from "vitest";
import { bugs, fix, running, writing } from "../proof/support.ts";
import { done } from "../support/agents.ts";
import { put } from "../support/folders.ts";
import { committing } from "./support.ts";

test("hooks see only the step's changes, and their refusals go back to the model", async () => {
  const replies = [
    writing({ "src/a": "fixed\nTODO\n" }),
    writing({ "src/a": "fixed\n" }),
    done("Subject: fix: a\nBody."),
  ];
  const p = await committing(bugs("a"), [fix("a", { replies })]);
  put(p.root, { mine: "TODO\n" });
  p.git("add", "mine");
  p.hook("pre-commit", "! git diff --cached | grep TODO");
  p.hook(
    "commit-msg",
    `grep -q ^fix: "$1" || { echo wrong subject; exit 1; }; printf '\\nBy: %s\\n' $GIT_AUTHOR_NAME >> "$1"`,
  );
  p.hook("post-commit", "git log -1 --format=%s >> .git/seen");
  expect((await p.apply()).outcome).toBe("completed");
  expect(p.model.requests[1].messages.at(-1).text).toMatch(/hook refused the commit.*\+TODO/s);
  expect(p.lastTold()).toContain("wrong subject");
  expect(p.git("log", "-1", "--format=%B")).toBe("fix: a\n\nBody.\n\nBy: test");
  expect(p.read(".git/seen")).toBe("fix: a\n");
});

test("a hook that never gives way fails the step, with no commit", async () => {
  const p = await committing(bugs("a"), [fix("a")], { tries: 1 });
  p.hook("pre-commit", "exit 1");
  expect(await p.apply()).toMatchObject({ outcome: "failed", reason: expect.stringContaining("hook refused") });
  expect(p.subjects()).toEqual(["Start"]);
});

test("what a hook changes is checked again and committed, and what it stages of the user's is not", async () => {
  const p = await committing(bugs("a"), [fix("a")]);
  put(p.root, { mine: "x\n" });
  p.hook("pre-commit", "echo stamp >> $(git diff --cached --name-only); git add -A");
  await p.apply();
  const checks = (await p.events("check_ended")).map(({ check }) => check);
  expect(checks).toEqual(["sh test/a.sh", "git's commit hooks", "sh test/a.sh"]);
  expect(p.git("show", "HEAD:src/a")).toBe("fixed\nstamp");
  expect(p.git("status", "--porcelain")).toBe("?? mine");
});

test("a hook that breaks the work leaves no commit", async () => {
  const p = await committing(bugs("a"), [fix("a")], { tries: 1 });
  p.hook("pre-commit", "echo broken > $(git diff --cached --name-only); git add -A");
  expect((await p.apply()).outcome).toBe("failed");
  expect(p.subjects()).toEqual(["Start"]);
});

/** Husky's layout, with a hook that leaves a trace. */
async function withHusky(script, commands, options = {}) {
  const files = {
    ".gitignore": "node_modules\n.husky/_\n",
    ".husky/pre-commit": `touch .git/ran\n${script}\n`,
    "package.json": JSON.stringify({ scripts: { lint: "sh tools/lint.sh" } }),
    "tools/lint.sh": '. "$(dirname "$0")/shared.sh"\n',
    "tools/shared.sh": "\n",
    "node_modules/linter/index.js": "\n",
    "src/a.js": "\n",
  };
  const steps = commands.map((command, at) => ({ id: `s${at}`, check: "true", replies: running(command) }));
  const p = await committing(files, steps, options);
  p.hook("pre-commit", 'sh "$(dirname "$(dirname "$0")")/$(basename "$0")"', ".husky/_");
  p.git("config", "core.hooksPath", ".husky/_");
  return p;
}

test.each([
  [".husky/pre-commit", ""],
  [".husky/_/pre-commit", ""],
  ["eslint.config.js", ""],
  ["node_modules/linter/index.js", ""],
  ["tools/shared.sh", "npm run lint"],
  ["src/a.js", "npm test"],
])("no hook runs unasked once the session has changed %s", async (path, script) => {
  const p = await withHusky(script, [`echo >> ${path}; touch notes.md`]);
  const { outcome, requests } = await p.apply();
  expect(outcome).toBe("waiting");
  expect(requests).toMatchObject([{ kind: "outside", command: "git commit", why: expect.stringContaining(path) }]);
  expect(p.read(".git/ran")).toBeUndefined();
});

test("ordinary changes ask nothing, a removed hook does, and one approval lasts", async () => {
  const p = await withHusky("sh tools/lint.sh", ["echo >> src/a.js", "rm .husky/_/pre-commit; touch b", "touch c"]);
  expect((await p.apply()).outcome).toBe("waiting");
  expect(p.subjects()).toHaveLength(2);
  expect((await p.session.resume({ approve: true }).result).outcome).toBe("completed");
  expect(p.subjects()).toHaveLength(4);
});

test("a refusal leaves the step uncommitted, and the record says so", async () => {
  const p = await withHusky("", ["echo >> .husky/pre-commit"]);
  await p.apply();
  const { records } = await p.session.resume({ approve: false }).result;
  expect(records).toMatchObject([{ outcome: "completed", notCommitted: "git's hooks were not allowed to run" }]);
  expect([p.subjects(), p.read(".git/ran")]).toEqual([["Start"], undefined]);
});

test("allowing git commit answers the question beforehand", async () => {
  const p = await withHusky("", ["echo >> .husky/pre-commit"], { allow: ["git commit"] });
  expect((await p.apply()).outcome).toBe("completed");
  expect(p.read(".git/ran")).toBe("");
});

test("a changed filter script is asked about before it runs", async () => {
  const files = { "clean.sh": "cat\n", ".gitattributes": "* filter=own\n" };
  const p = await committing(files, [
    { id: "a", check: "true", replies: [writing({ "clean.sh": "touch .git/ran; cat\n" })] },
  ]);
  p.git("config", "filter.own.clean", "sh clean.sh");
  expect((await p.apply()).outcome).toBe("waiting");
  expect(p.read(".git/ran")).toBeUndefined();
});
