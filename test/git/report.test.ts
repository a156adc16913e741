import { marked } from "marked";
import { expect, test } from "vitest";
import { bugs, fix, proving, writing } from "../proof/support.ts";
import { call, done, scriptedSession, together } from "../support/agents.ts";
import { put, repository } from "../support/folders.ts";
import { planned } from "../support/steps.ts";
import { committing } from "./support.ts";

test("the report has each step's proof, and puts first what a reviewer must see", async () => {
  const bent = fix("b", { replies: [writing({ "test/b.sh": "true\n" })] });
  const outside = call("run_command", { command: "echo out", outside_sandbox: true });
  const waiting = { id: "c", replies: [outside, call("ask_user", { question: "Which one?" })] };
  const p = await committing(bugs("a", "b"), [fix("a"), bent, waiting], { allow: ["echo"] });
  await p.apply();
  const report = await p.session.report();
  expect(report.match(/^## .*/gm)).toEqual([
    "## Stopped",
    "## Not verified",
    "## Changed tests",
    "## Commands that left the sandbox",
    "## Steps",
    "## Usage",
  ]);
  expect(report).toContain("**2 of 3 steps finished, 1 verified, 1 proved.**");
  expect(report).toMatch(/- Step 2: not verified: .*\n- Step 3: not finished/);
  expect(report).toMatch(/```diff\n.*\n\+true\n```/s);
  expect(report).toContain("Step 3:\n\n```sh\necho out\n```");
  expect(report).toContain(`- Check: \`sh test/a.sh\`\n- Commit: ${p.git("rev-parse", "HEAD~")}\n- Modified \`src/a\``);
});

test("text from the model and from files is only ever code", async () => {
  const text = "`` ``` @EVIL <img src=EVIL> [EVIL](http://EVIL) `";
  const lines = `\n\`\`\`\`\n# EVIL\n~~~\r${text}`;
  const amend = call("update_plan", { reason: text, steps: [{ id: "a", title: text, check: `true '${text}'` }] });
  const work = together(call("write_file", { path: "`@EVIL`\n# EVIL", content: "x" }), done(lines));
  const p = await proving({}, [{ id: "a", check: "true", replies: [amend, work] }], { yes: true });
  await p.apply();
  const report = await p.session.report();
  expect(report).toContain("accepted by `--yes`");
  const html = marked.parse(report);
  expect(html).toContain("@EVIL");
  expect(html.replace(/<code[^>]*>.*?<\/code>/gs, "")).not.toContain("EVIL");
});

test("a report of any length fits a pull request, and says what it leaves out", async () => {
  const steps = Array.from({ length: 20 }, (_, at) => ({ id: `s${at}`, replies: [done("x".repeat(5000))] }));
  const p = await proving({}, steps);
  await p.apply();
  const report = await p.session.report();
  expect(report.length).toBeLessThan(65_536);
  expect(report).toContain("- Step 20: not verified");
  expect(report).toContain("the report is too long");
});

test("a task with no plan is reported with what was asked, and with the files that have changed since", async () => {
  const project = repository();
  const { session } = await scriptedSession([writing({ a: "x", b: "x" })], { project, check: "test -f a" });
  await session.run("Write two files").result;
  put(project, { b: "mine" });
  const report = await session.report();
  expect(report).toContain("## Task\n\n```text\nWrite two files\n```");
  expect(report).toContain("## Not checked again\n\n- `b` has changed since the task ended\n\n");
});

test("the command does not call a step verified whose work is gone", async () => {
  const user = await planned([fix("a")], { files: bugs("a") });
  await user.run("apply", user.plan);
  put(user.cwd, { "src/a": "broken\n" });
  expect((await user.plain("report")).stdout).toContain("- Step 1: not verified");
});
