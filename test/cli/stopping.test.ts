import { expect, test, vi } from "vitest";
import { command, finish, held, move, planText, publish, scene, statuses, work, write } from "./scenes.ts";

const twoSteps = { "plan.md": planText("a", "b") };

test("a claim that the check refutes fails the step after three tries, and resume tries again", async () => {
  const { run, model } = await scene([finish(), finish(), finish(), ...work("a", "b")], twoSteps);
  const { code, stdout, stderr } = await run(["apply", "plan.md"]);
  expect(code).toBe(1);
  expect(model.requests).toHaveLength(3);
  expect(stdout).toMatch(/1\. \[!\] Write a\n +failed its check: test -f a.txt\n.*2\. \[ \] Write b\n/s);
  expect(stderr).toContain("waymark resume --skip a");
  expect((await run(["resume"])).code).toBe(0);
});

test("--retry and --skip go on from a failed step", async () => {
  const giveUp = finish("Cannot.", { outcome: "failed" });
  const { run } = await scene([giveUp, giveUp, ...work("b")], twoSteps);
  await run(["apply", "plan.md"]);
  expect(statuses((await run(["resume", "--retry", "1", "--json"])).result.plan)).toEqual(["failed", "pending"]);
  const { code, result } = await run(["resume", "--skip", "a", "--json"]);
  expect(code).toBe(0);
  expect(statuses(result.plan)).toEqual(["skipped", "completed"]);
});

test("a provider that fails for good leaves the step in progress, and the run resumable", async () => {
  let down = true;
  const replies = work("a", "b");
  const { run } = await scene(
    () => (down ? { status: 500, headers: { "retry-after-ms": "1" } } : replies.shift()),
    twoSteps,
  );
  const { code, result } = await run(["apply", "plan.md", "--json"]);
  expect(code).toBe(1);
  expect(result.plan).toMatchObject({ status: "stopped", steps: [{ status: "in_progress" }, { status: "pending" }] });
  down = false;
  expect((await run(["resume"])).code).toBe(0);
});

test("arguments that stay broken write nothing, and end in a clear stop", async () => {
  const broken = (text) => ({ calls: [{ name: "write_file", arguments: text }] });
  const { run, model, has } = await scene(({ messages }) =>
    broken(messages.length < 2 ? "{}" : '{"path":"a.txt","con'),
  );
  const { result, code } = await run(["run", "Write a", "--json"]);
  expect([1, 3]).toContain(code);
  expect(result.reason).toMatch(/\w/);
  expect(model.requests.length).toBeLessThan(10);
  expect(has("a.txt")).toBe(false);
});

test("a budget pauses with exit code 3, and the unfinished plan is pointed out until it is done", async () => {
  const { run } = await scene([...work("a"), publish("c"), ...work("b")], twoSteps);
  const paused = await run(["apply", "plan.md", "--max-moves", "2", "--json"]);
  expect([paused.code, paused.result.outcome]).toEqual([3, "paused"]);
  const offer = `(1 of 2 steps).\nTo go on with it: waymark resume --session ${paused.result.session}\n`;
  expect((await run(["plan", "Something else"])).stderr).toContain(offer);

  const listed = await run(["sessions"]);
  expect(listed.stdout).toMatch(/^ID .*\n.* 0\/1 ready .*\n.* 1\/2 stopped .*\n$/);
  expect(listed.stderr).toContain(offer);
  expect((await run(["resume", "--session", paused.result.session])).code).toBe(0);
  expect((await run(["sessions"])).stderr).toBe("");
});

test.each(["SIGINT", "SIGTERM"])("%s ends with exit code 130, a saved plan and a resumable session", async (name) => {
  const stalled = held();
  const { start, run, read } = await scene([...work("a"), stalled.replier, ...work("b")], twoSteps);
  const running = start(["apply", "plan.md", "--out", "plan.md", "--json"]);
  await stalled.asked;
  running.signal(name);
  const { code, result } = await running.ended;
  expect([code, result.outcome]).toEqual([130, "interrupted"]);
  expect(read("plan.md")).toMatch(/\[x\] Write a.*\[ \] Write b/s);
  expect(statuses((await run(["resume", "--json"])).result.plan)).toEqual(["completed", "completed"]);
});

test("after a kill during the first of two calls, each has a result and nothing runs twice", async () => {
  const calls = [...command("echo ran >> log.txt; sleep 60").calls, ...command("echo second >> log.txt").calls];
  const { start, run, read, model } = await scene([{ calls }, finish()]);
  const running = start(["run", "Log it"]);
  await vi.waitFor(() => expect(read("log.txt")).toBe("ran\n"), 30_000);
  running.signal("SIGKILL");
  await running.ended;

  expect((await run(["resume"])).code).toBe(0);
  const results = model.requests[1].messages.filter(({ role }) => role === "tool");
  expect(results).toHaveLength(2);
  expect(results[0].text).toMatch(/interrupted/i);
  expect(read("log.txt")).toBe("ran\n");
});

test("a command that reads its input does not wait for ours", async () => {
  const { start } = await scene([command("cat"), finish()]);
  expect((await start(["run", "Read"], { input: null }).ended).code).toBe(0);
});

test("a message and a pause reach a run in another process", async () => {
  const first = held(write("a.txt"));
  const second = held(move("list_files"));
  const { start, run, model } = await scene([first.replier, second.replier], twoSteps);
  const running = start(["apply", "plan.md"]);
  await first.asked;
  expect(await run(["resume"])).toMatchObject({ code: 2, stderr: expect.stringContaining("another process") });
  expect(await run(["resume", "Keep it short"])).toMatchObject({ code: 0, stdout: expect.stringContaining("Sent") });
  first.release();
  await second.asked;
  expect(model.requests[1].text).toContain("Keep it short");
  expect((await run(["resume", "--pause"])).code).toBe(0);
  second.release();
  expect(await running.ended).toMatchObject({ code: 3, stdout: expect.stringMatching(/^Paused/) });
});
