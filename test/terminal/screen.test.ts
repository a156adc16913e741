import { join } from "node:path";
import { expect, test } from "vitest";
import { folder } from "../support/folders.ts";
import { DO_GREET, finish, GREET, greetingProject, held, move, publish, TASK, write } from "../support/greeting.ts";
import { KEY, openTerminal } from "./terminal.ts";

test("wide characters fit at every size that the terminal is given", async () => {
  const title = "挨拶を世界に向けて書き換える".repeat(4);
  const project = await greetingProject([publish([{ title }], { title: "挨拶" })]);
  const terminal = await openTerminal(project, { columns: 120 });
  terminal.enter("世界に挨拶して");
  await terminal.shows("Implement this plan?");
  terminal.press("入力".repeat(20));
  for (const columns of [3, 25, 60]) {
    const from = terminal.raw().length;
    terminal.resize(columns, 30);
    await expect.poll(() => terminal.raw().slice(from), { timeout: 30_000 }).toContain("\x1b[2J");
  }
  await terminal.becomes(`
    Waymark PROJECT
    Describe a task to get a plan. Nothing changes until you
    start it.

    › 世界に挨拶して

    ┃ 挨拶
    ┃
    ┃ 1. 挨拶を世界に向けて書き換える挨拶を世界に向けて書き換え
    ┃    る挨拶を世界に向けて書き換える挨拶を世界に向けて書き換
    ┃    える

    挨拶 · Ready · 0 of 1
      ○ 1. 挨拶を世界に向けて書き換える挨拶を世界に向けて書き換…
    ────────────────────────────────────────────────────────────
    › 入力入力入力入力入力入力入力入力入力入力入力入力入力入力
      入力入力入力入力入力入力
    ────────────────────────────────────────────────────────────
      Plan …`);
  expect(terminal.overflows()).toBe(false);
});

test("with NO_COLOR nothing is coloured, and statuses still show", async () => {
  const project = await greetingProject([publish([GREET]), ...DO_GREET]);
  const terminal = await openTerminal(project, { env: { NO_COLOR: "1" } });
  terminal.enter(TASK);
  await terminal.choose("In this session");
  await terminal.shows(/\+hello world[\s\S]*✓ Step 1 completed, verified/);
  const styles = new Set([...terminal.raw().matchAll(/\[([\d;]+)m/g)].flatMap(([, codes]) => codes.split(";")));
  expect(styles).toContain("1");
  expect([...styles].filter((code) => Number(code) >= 30)).toEqual([]);
});

test("escape codes from a model, a file, a file's name or a paste never reach the terminal", async () => {
  const codes = ["\x1b]0;title\x07", "\x1b]52;c;eA==\x07", "\x1b[?1049h", "\x1b[41m", "\x9b41m", "\x1bc", "\u202e"];
  const loud = (word) => `${word}${codes.join("")}`;
  const step = { id: loud("id"), title: loud("step"), details: loud("details") };
  const project = await greetingProject(
    [
      move("ask_user", { question: loud("question"), options: [loud("option"), "other"] }),
      { ...publish([step], { title: loud("plan"), notes: loud("notes") }), text: `${loud("reply")} &#27;[41m` },
      move("run_command", { command: "cat loud*" }, loud("progress"), [loud("next")]),
      write("new.txt", loud("content")),
      finish(loud("summary")),
    ],
    { [loud("loud")]: loud("output") },
  );
  const terminal = await openTerminal(project, { rows: 80 });
  terminal.press("@loud");
  terminal.enter(KEY.paste(` ${loud("task")}`));
  await terminal.choose("1.");
  await terminal.choose("In this session");
  await terminal.shows(/task[\s\S]*reply[\s\S]*details[\s\S]*output[\s\S]*\+content[\s\S]*summary[\s\S]*Completed/);
  await terminal.leave();
  expect(codes.filter((code) => terminal.raw().includes(code))).toEqual([]);
});

test.each([
  ["SIGTERM", 143],
  ["SIGHUP", 129],
])("%s in the middle of a step restores the terminal, and the plan can go on", async (signal, code) => {
  const never = held(finish());
  const project = await greetingProject([publish([GREET]), never, ...DO_GREET]);
  const terminal = await openTerminal(project);
  terminal.enter(TASK);
  await terminal.choose("In this session");
  await never.asked;
  terminal.signal(signal);
  expect(await terminal.restored()).toBe(code);
  expect((await project.run(["resume"])).code).toBe(0);
  expect(project.read("hello.txt")).toBe("hello world\n");
});

test("Ctrl+C clears the input, and leaves only when it is pressed twice more", async () => {
  const terminal = await openTerminal(await greetingProject([]));
  terminal.press("half a thought", KEY.ctrl("c"), KEY.ctrl("c"));
  await terminal.shows("Press ctrl+c again to leave");
  expect(terminal.screen()).not.toContain("half a thought");
  terminal.press(KEY.ctrl("c"));
  expect(await terminal.restored()).toBe(0);
});

test("a crash restores the terminal before it is reported", async () => {
  const fault = folder({ "fault.cjs": 'process.on("SIGUSR2", () => { throw new Error("A fault for the test"); });' });
  const env = { NODE_OPTIONS: `--require ${join(fault, "fault.cjs")}` };
  const terminal = await openTerminal(await greetingProject([]), { env });
  terminal.signal("SIGUSR2");
  expect(await terminal.restored()).toBe(1);
  expect(terminal.text()).toMatch(/^A fault for the test\n\[exit 1\]$/m);
});

test("without a terminal, the bare command prints its help and exits 2", async () => {
  const { code, stdout, stderr } = await (await greetingProject([])).run([]);
  expect({ code, stdout }).toEqual({ code: 2, stdout: "" });
  expect(stderr).toMatch(/Usage: waymark[\s\S]*needs a terminal/);
});
