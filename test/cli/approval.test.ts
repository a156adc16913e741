import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { launch } from "../support/cli.ts";
import { folder } from "../support/folders.ts";
import { command, finish, move, planText, publish, scene, statuses, work, write } from "./scenes.ts";

const outside = (text) => command(text, { outside_sandbox: true });

test("no message and no flag starts a plan, and apply still does afterwards", async () => {
  const { run, has } = await scene([publish("a"), ...work("a")]);
  await run(["plan", "Write a"]);
  for (const word of ["yes", "да", "sim"]) {
    const { stderr, stdout } = await run(["resume", word, "--yes", "--allow", "*"]);
    expect(stderr + stdout).toContain("waymark apply");
  }
  expect((await run(["resume"])).stdout).toContain("ready, and not started");
  expect(has("a.txt")).toBe(false);
  expect((await run(["apply"])).code).toBe(0);
  expect(has("a.txt")).toBe(true);
});

test("with no terminal a question ends the run with exit code 3, and resume answers it", async () => {
  const question = move("ask_user", { question: "Which store?", options: ["Redis", "Postgres"] });
  const { run, model, read } = await scene([question, publish("a")]);
  const { code, stdout, stderr } = await run(["plan", "Add a cache", "--out", "plan.md"]);
  expect({ code, stdout }).toEqual({ code: 3, stdout: "│ Which store?\n  1. Redis\n  2. Postgres\n" });
  expect(stderr).toMatch(/waymark resume 'YOUR ANSWER' --out plan.md --session \S+/);
  expect((await run(["resume", "Valkey", "--out", "plan.md"])).code).toBe(0);
  expect(model.requests[1].messages.at(-1).text).toContain("Valkey");
  expect(read("plan.md")).toContain("Write a");
});

test("numbered questions are a reply that awaits the user, not a plan", async () => {
  const text = "1. Which provider?\n2. How many retries?";
  const { run } = await scene([{ text }]);
  expect(await run(["plan", "Add retries"])).toMatchObject({ code: 3, stdout: `${text}\n` });
  expect((await run(["show"])).code).toBe(2);
});

test("what Chat offered is sent to Agent mode in the same session", async () => {
  const { run, model } = await scene([{ text: "Either use tabs, or use spaces." }, finish()]);
  const { session } = (await run(["ask", "How to indent?", "--json"])).result;
  expect((await run(["run", "do the second", "--session", session])).code).toBe(0);
  expect(model.requests[1].text).toContain("Either use tabs, or use spaces.");
});

test("the command that is printed to go on works when pasted into a shell elsewhere", async () => {
  const user = await scene([outside("touch a.txt"), finish()]);
  const flags = ["--cwd", user.cwd, "--never", "it's $HOME/*", "--yes"];
  const waiting = await user.run(["run", "Make a", ...flags], { cwd: folder() });
  expect(waiting.code).toBe(3);
  expect(waiting.stdout).toContain("Run this outside the sandbox?\n  touch a.txt");
  expect(user.has("a.txt")).toBe(false);

  const bin = folder();
  symlinkSync(user.command, join(bin, "waymark"));
  const [, line] = waiting.stderr.match(/To approve: +(.*)/);
  const env = { ...user.env, PATH: `${bin}:${user.env.PATH}` };
  expect((await launch("sh", ["-c", line], { cwd: bin, env }).ended).code).toBe(0);
  expect(user.has("a.txt")).toBe(true);
});

test("a message never approves, --reject refuses, and --always is not asked again", async () => {
  const script = [outside("touch a"), outside("git init b"), outside("git init c"), finish()];
  const { run, has, model } = await scene(script);
  await run(["run", "Make files"]);
  expect((await run(["resume", "--reject", "Not that one"])).code).toBe(3);
  expect(model.requests[1].text).toContain("Not that one");
  expect((await run(["resume", "yes"])).code).toBe(3);
  expect(has("a") || has("b")).toBe(false);
  expect((await run(["resume", "--approve", "--always"])).code).toBe(0);
  expect(has("c")).toBe(true);
});

test("--allow lets a prefix out, and a plan that nobody saw grants nothing", async () => {
  const plan = move("update_plan", { title: "Files", steps: [{ title: "Make them" }], limits: { outside: ["mkdir"] } });
  const { run, has } = await scene([plan, outside("touch a"), outside("mkdir b")]);
  const { code, result } = await run(["run", "--plan", "Make files", "--allow", "touch", "--json"]);
  expect(code).toBe(3);
  expect(result.requests).toMatchObject([{ kind: "outside", command: "mkdir b" }]);
  expect([has("a"), has("b")]).toEqual([true, false]);
});

test("an amendment that removes a step waits, with its reason and its diff", async () => {
  const amend = move("update_plan", { steps: [], remove: ["c"], reason: "c is not needed" });
  const { run } = await scene([...work("a"), amend, ...work("b")], { "plan.md": planText("a", "b", "c") });
  const waiting = await run(["apply", "plan.md"]);
  expect(waiting.code).toBe(3);
  expect(waiting.stdout).toContain("Accept this amendment? c is not needed\n  - Write c\n");
  const { code, stdout, stderr } = await run(["resume", "--approve"]);
  expect(code).toBe(0);
  expect(stderr).toContain("Amendment (revision 2): c is not needed\n  - Write c\n");
  expect(stdout).toContain("2 of 2 steps finished, 2 verified");
});

test("--yes accepts a changed check, but the report lists it and the step is not verified", async () => {
  const amend = move("update_plan", { steps: [{ id: "a", check: "true" }], reason: "Simpler" });
  const { run } = await scene([amend, finish()], { "plan.md": planText("a") });
  const { code, stdout } = await run(["apply", "plan.md", "--yes"]);
  expect(code).toBe(0);
  expect(stdout).toContain("not verified: ");
  expect(stdout).toMatch(/Amendment accepted by --yes: Simpler\n {2}~ Write a: check `test -f a.txt` → `true`/);
});

test("limits from the flags and from the file all hold", async () => {
  const script = [write("b.txt"), write("c.md"), command("touch d.txt"), ...work("a")];
  const { run, has } = await scene(script, { "plan.md": `---\nonly: ["*.txt"]\n---\n${planText("a")}` });
  const { code, stderr } = await run(["apply", "plan.md", "--never", "b.*", "--never", "z.*", "--never-run", "touch"]);
  expect(code).toBe(0);
  expect(stderr.match(/^ +! /gm)).toHaveLength(3);
  expect(["a.txt", "b.txt", "c.md", "d.txt"].filter(has)).toEqual(["a.txt"]);
});

test("a command's changes beyond the limits wait even under --yes, and --reject reverts them", async () => {
  const { run, has } = await scene([command("touch a.txt stray.md"), finish(), finish()], { "plan.md": planText("a") });
  const waiting = await run(["apply", "plan.md", "--only", "a.txt", "--yes", "--json"]);
  expect(waiting.result).toMatchObject({ outcome: "waiting", requests: [{ kind: "limits", files: ["stray.md"] }] });
  const { result } = await run(["resume", "--reject", "--json"]);
  expect(statuses(result.plan)).toEqual(["completed"]);
  expect([has("a.txt"), has("stray.md")]).toEqual([true, false]);
});

test("a project's settings that loosen permissions wait for trust, which --yes does not give", async () => {
  const { run, has, model } = await scene([outside("touch a"), finish()], { "waymark.json": '{ "allow": ["touch"] }' });
  const waiting = await run(["run", "Make a", "--yes"]);
  expect(waiting.code).toBe(3);
  expect(waiting.stdout).toMatch(/Trust these settings of .*waymark\.json\?\n.*touch/);
  expect(model.requests).toEqual([]);
  expect((await run(["resume", "--approve"])).code).toBe(0);
  expect(has("a")).toBe(true);
});
