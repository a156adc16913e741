import { expect, test } from "vitest";
import { launch } from "../support/cli.ts";
import { command, finish, held, move, planText, scene, work } from "./scenes.ts";

const outside = (text) => command(text, { outside_sandbox: true });

/** Starts the command in a pseudo-terminal. */
function onTerminal({ command, cwd, env }, words, more = {}) {
  const line = `exec "$NODE" "$COMMAND" ${words}`;
  const terminal = launch("script", ["--quiet", "--return", "--flush", "--command", line, "/dev/null"], {
    cwd,
    input: null,
    env: { ...env, NODE: process.execPath, COMMAND: command, SHELL: "/bin/sh", TERM: "xterm-256color", ...more },
  });
  const answer = async (prompt, keys) => {
    await terminal.prints(prompt);
    terminal.child.stdin.write(keys);
  };
  return { ...terminal, answer };
}

test("questions and consent are asked in place, and an empty line approves nothing", async () => {
  const question = move("ask_user", { question: "Which store?", options: ["Redis", "Postgres"] });
  const user = await scene([question, outside("touch a"), outside("git init b"), outside("git init c"), finish()]);
  const { answer, ended } = onTerminal(user, "run Work");
  await answer(/Answer: /, "2\r");
  await answer(/touch a.*\[y\]es/s, "\r");
  await answer(/\[y\]es.*\[y\]es/s, "no, make b\r");
  await answer(/git init b.*\[y\]es/s, "a\r");
  const { code, stdout } = await ended;
  expect(code).toBe(0);
  expect(stdout).toContain("\x1b[32mCompleted");
  expect(user.model.requests[1].messages.at(-1).text).toContain("Postgres");
  expect(user.model.requests[2].text).toContain("make b");
  expect(["a", "b", "c"].filter(user.has)).toEqual(["b", "c"]);
});

test("a number that is itself an option is taken as it was typed", async () => {
  const user = await scene([move("ask_user", { question: "How many retries?", options: ["2", "3", "5"] }), finish()]);
  const { answer, ended } = onTerminal(user, "run Work");
  await answer(/Answer: /, "2\r");
  expect((await ended).code).toBe(0);
  expect(user.model.requests[1].messages.at(-1).text).toMatch(/^The user answers: 2$/);
});

test("Ctrl+C at a prompt interrupts, and resume asks again", async () => {
  const user = await scene([outside("touch a"), finish()]);
  const first = onTerminal(user, "run Work");
  await first.answer(/\[y\]es/, "\x03");
  expect((await first.ended).code).toBe(130);
  const second = onTerminal(user, "resume");
  await second.answer(/\[y\]es/, "y\r");
  expect((await second.ended).code).toBe(0);
  expect(user.has("a")).toBe(true);
});

test("what was typed before a request appeared does not answer it", async () => {
  const reply = held(outside("touch a"));
  const user = await scene([reply.replier, finish()]);
  const terminal = onTerminal(user, "run Work");
  await reply.asked;
  terminal.child.stdin.write("yes\r");
  await terminal.prints(/yes\r\n/);
  reply.release();
  await terminal.answer(/\[y\]es/, "n\r");
  expect((await terminal.ended).code).toBe(0);
  expect(user.has("a")).toBe(false);
});

test("a request that is answered in another process loses its prompt", async () => {
  const user = await scene([outside("touch a"), finish()]);
  const terminal = onTerminal(user, "run Work");
  await terminal.prints(/\[y\]es/);
  expect((await user.run(["resume", "--approve"])).code).toBe(0);
  expect((await terminal.ended).code).toBe(0);
  expect(user.has("a")).toBe(true);
});

test("an answer streams, and is printed once", async () => {
  const user = await scene([{ text: "Several words arrive in turn.", wordDelay: 5 }]);
  const { stdout } = await onTerminal(user, "ask Hello").ended;
  expect(stdout.match(/Several words arrive in turn\.\r\n/g)).toHaveLength(1);
});

test("NO_COLOR leaves no colour", async () => {
  const user = await scene(work("a"), { "plan.md": planText("a") });
  const { stdout } = await onTerminal(user, "apply plan.md", { NO_COLOR: "1" }).ended;
  expect(stdout).toContain("Completed: Write the files");
  expect(stdout.split("\x1b").filter((rest) => /^\[[\d;]*m/.test(rest))).toEqual([]);
});
