import { chmodSync, existsSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { launch, machine } from "../support/cli.ts";
import { folder, git, repository } from "../support/folders.ts";
import { modelServer } from "../support/model-server.ts";
import { command, publish, work } from "./scenes.ts";

const { jobs } = parse(readFileSync(join(import.meta.dirname, "../../examples/github/waymark.yml"), "utf8"));
const steps = Object.values(jobs).flatMap((each) => each.steps);

/** Runs steps of the workflow as a runner does, in a fresh clone, with a `gh` that notes its arguments. */
async function job(remote, names, { model, env, branch = "main" }) {
  const temp = folder({
    env: "",
    gh: "",
    "body.md": "",
    "bin/gh": '#!/bin/sh\nprintf "%s\\n" "$@" > "$RUNNER_TEMP/gh"\n',
  });
  const user = await machine({ model });
  chmodSync(join(temp, "bin/gh"), 0o755);
  symlinkSync(user.command, join(temp, "bin/waymark"));
  const cwd = join(user.cwd, "checkout");
  git(user.cwd, "clone", "-q", "--branch", branch, remote, cwd);
  const read = (name) => readFileSync(join(temp, name), "utf8");
  const runner = {
    BASE: "main",
    RUNNER_TEMP: temp,
    GITHUB_ENV: join(temp, "env"),
    PATH: `${temp}/bin:${user.env.PATH}`,
  };
  const codes = [];
  for (const name of names) {
    const exported = Object.fromEntries([...read("env").matchAll(/^(\w+)=(.*)/gm)].map((match) => match.slice(1)));
    const script = steps.find((step) => step.name === name).run;
    const options = { cwd, env: { ...user.env, ...runner, ...env, ...exported } };
    codes.push((await launch("bash", ["-eo", "pipefail", "-c", script], options).ended).code);
  }
  return { codes, cwd, gh: read("gh"), body: read("body.md") };
}

test("the workflow opens a pull request with the plan, and after the merge one with the work so far, which it verifies", async () => {
  const remote = repository({ "README.md": "Hello\n" });
  const model = await modelServer([publish("a", "b"), ...work("a"), command("deploy", { outside_sandbox: true })]);
  const task = '--help "$(touch ran)" `touch ran`\nsecond line';

  const planning = await job(remote, ["Make the worktree", "Plan", "Open a pull request"], {
    model,
    env: { TASK: task, GITHUB_RUN_ID: "7" },
  });
  expect(planning.codes).toEqual([0, 0, 0]);
  expect(model.requests[0].text).toContain(task);
  expect(existsSync(join(planning.cwd, "ran"))).toBe(false);
  expect(planning.gh).toContain("--head\nwaymark/plan-7\n--title\nPlan: Write the files\n");
  expect(git(remote, "diff", "--name-only", "main", "waymark/plan-7")).toBe("plans/7.md");

  git(remote, "merge", "-q", "waymark/plan-7");
  const env = { GITHUB_EVENT_NAME: "pull_request", GITHUB_HEAD_REF: "waymark/plan-7", GITHUB_RUN_ATTEMPT: "1" };
  const applying = await job(remote, ["Make the worktree", "Apply", "Open a pull request"], { model, env });
  expect(applying.codes).toEqual([0, 0, 3]);
  expect(applying.gh).toContain("Unfinished: Write the files");
  expect(applying.body).toContain("Run this outside the sandbox?");
  expect(git(remote, "diff", "--name-only", "main", "waymark/result-7-1")).toBe("a.txt\nplans/7.md");
  expect(git(remote, "show", "waymark/result-7-1:plans/7.md")).toContain("1. [x] Write a");
  expect(git(remote, "log", "--format=%s", "main..waymark/result-7-1")).toBe("Unfinished: Write the files\nWrite a");
  expect(applying.body).toContain(`Commit: ${git(remote, "rev-parse", "waymark/result-7-1~")}`);

  const branch = "waymark/result-7-1";
  const verify = async () => (await job(remote, ["Verify"], { branch, env: { GITHUB_HEAD_REF: branch } })).codes;
  expect(await verify()).toEqual([0]);
  git(remote, "switch", "-q", branch);
  git(remote, "rm", "-q", "a.txt");
  git(remote, "commit", "-qm", "Break step 1");
  expect(await verify()).toEqual([1]);
});

test("no script of the workflow has an expression pasted into it", () => {
  expect(steps.filter(({ run }) => run?.includes("${{"))).toEqual([]);
});

test("the workflow tries the sandbox with no key, and stops only where that fails", async () => {
  const tried = async (env) =>
    (await job(repository(), ["Try the sandbox"], { env: { WAYMARK_MODEL: "anthropic/any", ...env } })).codes;
  expect([await tried({}), await tried({ WAYMARK_SANDBOX: "off" })]).toEqual([[0], [1]]);
});
