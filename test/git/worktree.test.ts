import { existsSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { formatPlan } from "waymark";
import { bugs, fix } from "../proof/support.ts";
import { launch, machine } from "../support/cli.ts";
import { folder, git, put } from "../support/folders.ts";
import { planOf } from "../support/plans.ts";
import { meeting, planned } from "../support/steps.ts";
import { IDENTITY, looking } from "./support.ts";

/** A project in a subfolder of a repository, whose worktrees go when the test ends. */
function checkout(files) {
  const top = join(folder(), "my repo");
  put(join(top, "app"), files);
  git(top, "init", "-qb", "main");
  git(top, "add", "-A");
  git(top, "commit", "-qm", "Start");
  return { top, cwd: join(top, "app") };
}

/** Runs the command that was printed after this label, as a user who pastes it. */
function paste(user, printed, label) {
  const bin = folder();
  symlinkSync(user.command, join(bin, "waymark"));
  const command = new RegExp(`^${label}: +(.*)`, "m").exec(printed)[1];
  return launch("sh", ["-c", command], { cwd: user.cwd, env: { ...user.env, PATH: `${bin}:${user.env.PATH}` } }).ended;
}

test("a plan runs in a worktree, the checkout is untouched, and the printed commands work", async () => {
  const { top, cwd } = checkout({ ...bugs("a", "b"), ".gitignore": "node_modules\n" });
  const user = await planned([fix("a"), fix("b")], { cwd, env: IDENTITY });
  put(cwd, { "plan.md": readFileSync(user.plan), "node_modules/x": "" });
  const first = await user.plain("apply", "--worktree", "plan.md", "--commit", "--until", "1", "--out", "plan.md");
  expect(first.code).toBe(0);
  expect(first.stderr).toContain(
    "It lacks your uncommitted work: app/plan.md\nIt lacks your ignored files: app/node_modules/",
  );
  expect(user.read("plan.md")).toContain("1. [x] Do a");

  const second = await paste(user, first.stderr, "To go on");
  expect(second.stdout).toMatch(/2 verified.*committed as [0-9a-f]{7}/s);
  expect([user.read("src/a"), git(top, "status", "--porcelain")]).toEqual(["broken\n", "?? app/plan.md"]);
  expect((await paste(user, second.stderr, "To see the changes")).stdout).toContain("+fixed");
  expect((await paste(user, second.stderr, "To write a report")).stdout).toContain("2 verified, 2 proved");
  expect((await paste(user, second.stderr, "To merge it")).code).toBe(0);
  expect(looking(top).subjects()).toEqual(["Start", "Do a", "Do b"]);
  expect((await paste(user, second.stderr, "To remove it")).code).toBe(0);
  expect(git(top, "branch", "--list", "waymark/*")).toBe("");
});

test("two tasks run at once, each on its own branch", async () => {
  const { top, cwd } = checkout(bugs("a", "b"));
  const { together } = meeting(2);
  const steps = ["a", "b"].map((name) => fix(name, { replies: fix(name).replies.map(together) }));
  const user = await planned(steps, { cwd, env: IDENTITY });
  const plans = folder(Object.fromEntries(steps.map((step) => [step.id, formatPlan(planOf([step]))])));
  const runs = await Promise.all(
    steps.map(({ id }) => user.run("apply", join(plans, id), `--worktree=${id}`, "--commit")),
  );
  expect(runs.map(({ result }) => result.outcome)).toEqual(["completed", "completed"]);
  expect(runs[0].events[0]).toMatchObject({ type: "worktree", branch: "waymark/a", folder: `${top}.worktrees/a/app` });
  expect(git(top, "diff", "--name-only", "main", "waymark/b")).toBe("app/src/b");

  rmSync(`${top}.worktrees/b`, { recursive: true });
  expect((await user.run("apply", join(plans, "b"), "--worktree=b")).events[0]).toMatchObject({ created: true });
  expect(readFileSync(`${top}.worktrees/b/app/src/b`, "utf8")).toBe("fixed\n");
});

test("wrong usage leaves no worktree and no branch", async () => {
  const { top, cwd } = checkout(bugs("a"));
  const { run } = await machine({ cwd });
  const cases = [
    [["apply", "missing.md", "--worktree=x"], "no such file"],
    [["--worktree=x"], "needs a terminal"],
    [["diff", "--worktree=x"], "There is no worktree"],
    [["run", "Do it", "--worktree=../x"], "as for a branch"],
    [["run", "Do it", "--worktree", "--cwd", folder()], "needs a git repository"],
  ];
  for (const [args, why] of cases)
    expect(await run(args)).toMatchObject({ code: 2, stderr: expect.stringContaining(why) });
  expect([existsSync(`${top}.worktrees/x`), git(top, "branch", "--list", "waymark/*")]).toEqual([false, ""]);
});
