import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { folder, put } from "../support/folders.ts";
import { command, finish, move, planText, publish, scene, statuses, work, write } from "./scenes.ts";

test("the report marks a file that the step did not list, and ends with the last output", async () => {
  const script = [write("a.txt"), write("other.txt"), finish("Wrote both.", { output: "The draft." })];
  const { run } = await scene(script, { "plan.md": planText("a") });
  const { stdout } = await run(["apply", "plan.md"]);
  expect(stdout).toContain("   added a.txt\n");
  expect(stdout).toContain("   added other.txt (not listed in the step)\n");
  expect(stdout).toMatch(/\nTokens: [\d,]+ in, [\d,]+ out; cost unknown\n\n│ The draft.\n$/);
});

test("--json prints each public event once and in order, and then the result", async () => {
  const { run } = await scene(work("a"), { "plan.md": planText("a") });
  const { events, result, stderr } = await run(["apply", "plan.md", "--json"]);
  const numbers = events.flatMap(({ seq }) => seq ?? []);
  expect(numbers).toEqual([...new Set(numbers)].sort((a, b) => a - b));
  expect(events.find(({ type }) => type === "move")).toMatchObject({ step: "a", next_moves: ["one thing", "another"] });
  expect(result).toMatchObject({ type: "result", outcome: "completed", records: [{ step: "a", verified: true }] });
  expect(stderr).toBe("");
  const manual = readFileSync(join(import.meta.dirname, "../../docs/cli.md"), "utf8");
  for (const { type } of events) expect(manual).toContain(`\`${type}\``);
});

test("diff and undo work on a step, a later question does not hide it, and --redo brings it back", async () => {
  const { run, has } = await scene([...work("a", "b"), { text: "Hello." }], { "plan.md": planText("a", "b") });
  await run(["apply", "plan.md"]);
  await run(["ask", "Hello?"]);
  expect((await run(["diff"])).stdout.match(/^\+\+\+ .*/gm)).toEqual(["+++ b/a.txt", "+++ b/b.txt"]);
  expect((await run(["diff", "b", "--json"])).result.diff).not.toContain("a.txt");
  expect((await run(["diff", "7"])).code).toBe(2);

  expect(await run(["undo", "1"])).toMatchObject({ code: 0, stdout: "Undid step 1: Write a\n  deleted a.txt\n" });
  expect([has("a.txt"), has("b.txt")]).toEqual([false, true]);
  expect(statuses((await run(["show", "--json"])).result)).toEqual(["pending", "completed"]);
  expect((await run(["undo", "--redo", "--json"])).events[0]).toMatchObject({ type: "redone", step: "a" });
  expect(has("a.txt")).toBe(true);
});

test("a piped diff is a patch that git applies, CRLF included", async () => {
  const files = { "f.txt": "one\r\ntwo\r\n" };
  const { run, read } = await scene([command("sed -i s/two/three/ f.txt"), finish()], files);
  await run(["run", "Edit f"]);
  const copy = folder(files);
  execFileSync("git", ["apply", "--whitespace=nowarn"], { cwd: copy, input: (await run(["diff"])).stdout });
  expect([readFileSync(join(copy, "f.txt"), "utf8"), read("f.txt")]).toEqual(Array(2).fill("one\r\nthree\r\n"));
});

test("an undo that conflicts with the user's edit exits with 1 and changes nothing", async () => {
  const { run, cwd, read } = await scene([command("echo model > f.txt"), finish()], { "f.txt": "first\n" });
  await run(["run", "Edit f"]);
  put(cwd, { "f.txt": "user\n" });
  expect(await run(["undo"])).toMatchObject({ code: 1, stdout: "", stderr: expect.stringContaining("f.txt") });
  expect(read("f.txt")).toBe("user\n");
});

test("rules are added, sent to the model, shown when it adds one, listed and removed", async () => {
  const { run, model } = await scene([move("remember", { rule: "Use tabs", about: "web" }), finish()]);
  const { id } = (await run(["rules", "add", "Never", "use yarn", "--json"])).result;
  expect((await run(["run", "Learn"])).stderr).toMatch(/New rule \S+: Use tabs \(about web\)/);
  expect(model.requests[0].text).toContain("Never use yarn");
  expect((await run(["rules", "--about", "web", "--json"])).events).toMatchObject([{ text: "Use tabs" }]);
  expect((await run(["rules", "remove", id, "no-such-rule"])).code).toBe(2);
  expect((await run(["rules", "remove", id])).stdout).toContain("Never use yarn");
  expect((await run(["rules"])).stdout).toMatch(/^\S+ +Use tabs \(about web\)\n$/);
});

test("restore lists the revisions, and brings one back", async () => {
  const { run } = await scene([publish("a", "b"), publish("a")]);
  await run(["plan", "Write them"]);
  await run(["resume", "Only the first"]);
  expect((await run(["restore"])).stdout).toMatch(/^1 +2 steps, .*\n2 +1 step, by the agent: - Write b\n$/);
  expect((await run(["restore", "1"])).stdout).toMatch(/^Restored revision 1 as revision 3.\n +\+ Write b/);
});
