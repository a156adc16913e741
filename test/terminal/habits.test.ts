import { expect, test } from "vitest";
import { DO_GREET, GREET, greetingProject, held, publish, TASK, write } from "../support/greeting.ts";
import { KEY, openTerminal } from "./terminal.ts";

const LEAVE_WINDOW = "\x1b[O";
const PATIENCE = { timeout: 30_000 };

test("a task on the command line starts at once; the title and the bell tell how it went, and the title is put back", async () => {
  const plan = held(publish([GREET], { title: "Greet\x07\x1b]52;c;eA==\x07" }));
  const project = await greetingProject([plan]);
  const flags = ["--price", "openai-compatible/test=100,100", "--effort", "low", "--plan-effort", "high"];
  const terminal = await openTerminal(project, { task: TASK, flags, columns: 100 });
  const seen = { title: "", bells: 0 };
  terminal.emulator.onTitleChange((title) => (seen.title = title));
  terminal.emulator.onBell(() => seen.bells++);
  await plan.asked;
  terminal.press(LEAVE_WINDOW);
  await terminal.shows(`› ${TASK}`);
  plan.release();
  await expect
    .poll(() => seen, PATIENCE)
    .toEqual({ title: expect.stringMatching(/^Plan ready · Greet⟨U\+0007⟩/), bells: 1 });
  await terminal.shows(/test \(high\) · \$0\.\d+ · \d+% of context/);
  expect(terminal.raw()).not.toContain("\x1b]52");

  terminal.enter("/effort medium");
  await terminal.shows("test (medium)");
  terminal.enter("/copy");
  await terminal.shows("copy the plan");
  expect(atob(terminal.raw().split("\x1b]52;c;")[1].split("\x07")[0])).toContain("Change the greeting");
  expect(await terminal.leave()).toBe(0);
  expect(terminal.raw().lastIndexOf("\x1b[23;2t")).toBeGreaterThan(terminal.raw().lastIndexOf("\x1b]2;"));
});

test("a command of the user's is shown, goes with the next message, and is no part of a step", async () => {
  const working = held(write("note.txt", "noted\n"));
  const project = await greetingProject([publish([GREET]), working, ...DO_GREET]);
  const terminal = await openTerminal(project, { env: { WAYMARK_NOTIFY: "off", OPENAI_API_KEY: "kept-out" } });
  terminal.enter("!echo $((6 * 7))$OPENAI_API_KEY | tee mine.txt; exit 3");
  await terminal.shows(/^ {2}42\n {2}exit code 3/m);
  terminal.enter("!echo $((5 * 5)); sleep 600");
  await terminal.shows("Running (esc to stop) 25");
  terminal.press(KEY.escape);
  await terminal.shows(/^ {2}stopped/m);
  terminal.enter(TASK);
  await terminal.choose("In this session");
  expect(project.model.requests[0].text).toMatch(/exit 3\n42\n\[exit code 3\].*25\n\[stopped\]/s);

  await working.asked;
  terminal.enter("!touch late.txt");
  await terminal.shows("cannot run while the agent works");
  terminal.press(KEY.ctrl("c"));
  working.release();
  await terminal.shows("Step 1 completed");
  terminal.enter("/cost");
  await terminal.shows(/Step 1: [\d,]+ tokens, cost unknown/);
  terminal.enter("/undo");
  await expect.poll(() => project.read("note.txt"), PATIENCE).toBeUndefined();
  expect([project.read("mine.txt"), project.read("late.txt")]).toEqual(["42\n", undefined]);
  expect(terminal.raw()).not.toContain("\x1b]2;");
});

test("/lift lifts a limit, and /history undoes a step of an earlier plan", async () => {
  const project = await greetingProject([publish([GREET], { limits: { never: ["hello.txt"] } }), ...DO_GREET]);
  const terminal = await openTerminal(project, { task: TASK });
  await terminal.shows(/Never write: hello.txt.*Implement this plan/s);
  terminal.enter("/lift hello.txt");
  terminal.enter("/implement here");
  await terminal.shows("Step 1 completed");
  expect(project.read("hello.txt")).toBe("hello world\n");
  terminal.enter("/delete");
  await terminal.choose("Delete");
  terminal.enter("/history");
  await terminal.choose("1:1 Change the greeting");
  await terminal.choose("Undo it");
  await expect.poll(() => project.read("hello.txt"), PATIENCE).toBe("hello you\n");
});
