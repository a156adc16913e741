import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { put, tree } from "../support/folders.ts";
import { command, finish, held, move, planText, publish, scene, statuses, work, write } from "./scenes.ts";

test("a plan is saved, edited, and applied on another machine", async () => {
  const here = await scene([move("read_file", { path: "notes.txt" }), publish("a", "b", "c")], { "notes.txt": "n\n" });
  const planned = await here.run(["--out", "plans/plan.md", "plan", "Write", "three files"]);
  expect(planned.code).toBe(0);
  expect(planned.stdout).toBe(here.read("plans/plan.md"));
  expect(planned.stderr).toContain(
    "  │ About to use read_file\n  │ next: one thing → another\n    > read_file notes.txt\n",
  );
  expect(planned.stderr).toContain("waymark apply plans/plan.md");
  expect(readdirSync(here.cwd).sort()).toEqual(["notes.txt", "plans"]);

  const edited = planned.stdout.replace(/^2\. .*?(?=^3\. )/ms, "").replace("Write c", "Write c, briefly");
  const there = await scene(work("a", "c"), { "plan.md": edited });
  const { code, stdout, stderr } = await there.run(["apply", "plan.md"]);
  expect(code).toBe(0);
  expect(stdout.replace(/Tokens: .*/, "Tokens").replace(/ +used .* of context\n/g, "")).toMatchInlineSnapshot(`
    "Completed: Write the files (2 of 2 steps finished, 2 verified, 2 proved)

    1. [x] Write a
           verified by: test -f a.txt
           proved: its check fails without its changes
           │ Wrote a.
           added a.txt
    2. [x] Write c, briefly
           verified by: test -f c.txt
           proved: its check fails without its changes
           │ Wrote c.
           added c.txt

    Tokens
    "
  `);
  expect(stderr).toContain("Step 2 of 2: Write c, briefly");
  expect(there.read("plan.md")).toBe(edited);
  expect(there.model.requests.at(-1).text).toContain("Write three files");
  expect(there.model.requests.at(-1).text).not.toContain("Write b");
});

test("--until pauses with exit code 0, and the ticked file goes on elsewhere with its summaries", async () => {
  const here = await scene(work("a"), { "plan.md": planText("a", "b") });
  const paused = await here.run(["apply", "plan.md", "--until", "1", "--out", "plan.md"]);
  expect(paused.code).toBe(0);
  expect(paused.stderr).toMatch(/To go on: waymark resume --out plan.md --session \S+\n/);
  expect(here.read("plan.md")).toContain("1. [x] Write a");

  const there = await scene(work("b"), { "plan.md": here.read("plan.md"), "a.txt": "text\n" });
  const { result, stderr } = await there.run(["apply", "plan.md", "--json"]);
  expect(statuses(result.plan)).toEqual(["completed", "completed"]);
  expect(stderr).toBe("");
  expect(there.model.requests[0].text).toContain("Wrote a.");
});

test("the same file resumes its session, and then is complete", async () => {
  const { run, model } = await scene(work("a", "b"), { "plan.md": planText("a", "b") });
  const first = await run(["apply", "plan.md", "--until", "a", "--json"]);
  const second = await run(["apply", "plan.md", "--out", "plan.md", "--json"]);
  expect(second.result).toMatchObject({ outcome: "completed", session: first.result.session });
  expect(await run(["apply", "plan.md"])).toMatchObject({
    code: 0,
    stdout: expect.stringContaining("already complete"),
  });
  expect(await run(["resume"])).toMatchObject({ code: 0, stdout: "Nothing to resume: the plan is complete.\n" });
  expect(model.requests).toHaveLength(4);
});

test("apply names the files that changed since the plan was saved", async () => {
  const { run, cwd } = await scene([publish("a", "b"), finish(), finish()], { "a.txt": "1\n", "b.txt": "1\n" });
  await run(["plan", "Write", "--out", "plan.md"]);
  put(cwd, { "b.txt": "2\n" });
  const { stderr } = await run(["apply", "plan.md"]);
  expect(stderr).toContain("changed since the plan was saved:\n  b.txt\n");
  expect(stderr).not.toContain("\n  a.txt\n");
});

test("a saved plan is applied as saved, even after its session has revised it", async () => {
  const { run, has } = await scene([publish("a"), publish("a", "b"), ...work("a")]);
  await run(["plan", "Write", "--out", "plan.md"]);
  await run(["resume", "Add b"]);
  const { result } = await run(["apply", "plan.md", "--json"]);
  expect(statuses(result.plan)).toEqual(["completed"]);
  expect(has("b.txt")).toBe(false);
});

test("apply shows what the plan grants, and the report names what ran outside", async () => {
  const plan = `---\noutside: ["touch"]\n---\n${planText("a")}`;
  const { run } = await scene([command("touch a.txt", { outside_sandbox: true }), finish()], { "plan.md": plan });
  const { code, stdout, stderr } = await run(["apply", "-"], { input: plan });
  expect(code).toBe(0);
  expect(stderr).toContain("run outside the sandbox:\n  touch\n");
  expect(stdout).toContain("ran outside the sandbox: touch a.txt");
});

test.each(["folder", "file/plan.md", "/dev/null", "-"])(
  "--out %s is refused before the model is called",
  async (out) => {
    const { run, model, cwd } = await scene([], { "folder/a": "", file: "" });
    const before = tree(cwd);
    const { code, stderr } = await run(["plan", "Write", "--out", out]);
    expect(code).toBe(2);
    expect(stderr).toContain(`Cannot save the plan to ${out}: `);
    expect(model.requests).toEqual([]);
    expect(tree(cwd)).toEqual(before);
  },
);

test("--out leaves a file that the user edited during the run", async () => {
  const last = held(finish());
  const { start, run, cwd, read } = await scene([write("a.txt"), last.replier], { "plan.md": planText("a") });
  const running = start(["apply", "plan.md", "--out", "plan.md"]);
  await last.asked;
  put(cwd, { "plan.md": planText("a", "mine") });
  last.release();
  const { code, stdout, stderr } = await running.ended;
  expect(code).toBe(0);
  expect(stderr).toContain("plan.md was edited during the run");
  expect(stdout).not.toContain("plan.md");
  expect(read("plan.md")).toBe(planText("a", "mine"));
  expect((await run(["show"])).stdout).toContain("1. [x] Write a");
});

test("a plan that cannot be saved in the end is still printed, with exit code 1", async () => {
  const reply = held(publish("a"));
  const { start, cwd } = await scene([reply.replier]);
  const running = start(["plan", "Write", "--out", "plans/plan.md"]);
  await reply.asked;
  put(cwd, { plans: "a file where the folder should go" });
  reply.release();
  const { code, stdout, stderr } = await running.ended;
  expect(code).toBe(1);
  expect(stdout).toContain("1. [ ] Write a");
  expect(stderr).toContain("Cannot save the plan to plans/plan.md");
});

test("two plans made in one folder are both kept, and show takes the latest", async () => {
  const { run } = await scene([publish("a"), publish("b")]);
  const first = await run(["plan", "One", "--json"]);
  await run(["plan", "Two"]);
  expect((await run(["show"])).stdout).toContain("Write b");
  expect((await run(["show", "--session", first.result.session, "--json"])).result).toEqual(first.result.plan);
});

test("when the context fills after step 1, a new conversation has the task, the statuses and the record", async () => {
  const full = { ...finish("Wrote a."), usage: { input: 15_000 } };
  const plan = planText("a", "b").replace("## Steps", "## Task\nThe task, exactly.\n\n## Steps");
  const { run, model } = await scene([write("a.txt"), full, ...work("b")], { "plan.md": plan });
  expect((await run(["apply", "plan.md", "--context", "20,000"])).code).toBe(0);
  const { messages, text } = model.requests[2];
  expect(messages).toHaveLength(1);
  for (const fact of ["The task, exactly.", "[completed] Write a", "Write b", "Wrote a."]) expect(text).toContain(fact);
});
