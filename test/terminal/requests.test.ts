import { expect, test } from "vitest";
import { git } from "../support/folders.ts";
import { DO_GREET, finish, greetingProject, move, publish, TASK, tag } from "../support/greeting.ts";
import { KEY, openTerminal } from "./terminal.ts";

const lastResult = (project) => project.model.requests.at(-1).text;

test("a question is answered by choosing, by number or in words", async () => {
  const ask = (question) => move("ask_user", { question, options: ["Latin", "Greek"] });
  const project = await greetingProject([ask("First?"), ask("Second?"), ask("Third?"), { text: "Thank you." }]);
  const terminal = await openTerminal(project);
  const lastAnswer = () => project.model.requests.at(-1).messages.at(-1).text;
  terminal.enter(TASK);
  await terminal.choose("2. Greek");
  await terminal.shows("Second?");
  expect(lastAnswer()).toContain("Greek");
  terminal.enter("1");
  await terminal.shows("Third?");
  expect(lastAnswer()).toContain("Latin");
  terminal.enter("Neither: Welsh");
  await terminal.shows("Thank you.");
  expect(lastAnswer()).toContain("Neither: Welsh");
  expect(terminal.text()).toContain("? Second?\n  → Latin");
});

test("leaving the sandbox is declined in words, then allowed for good", async () => {
  const project = await greetingProject([tag("first"), tag("second"), tag("third"), finish("Tagged.")]);
  const terminal = await openTerminal(project);
  terminal.press(KEY.shiftTab);
  terminal.enter("Tag it");
  await terminal.shows("Run this outside the sandbox?\n  git tag first");
  terminal.enter("Pick another name");
  await terminal.shows("Run this outside the sandbox?\n  git tag second");
  expect(lastResult(project)).toContain("Pick another name");
  await terminal.choose("Always allow git tag");
  await terminal.shows("Tagged.");
  expect(git(project.cwd, "tag")).toBe("second\nthird");
});

test("an amendment that removes a step shows its reason and its diff, and waits", async () => {
  const amend = move("update_plan", { steps: [], remove: ["note"], reason: "Nobody reads notes." });
  const project = await greetingProject([publish(), amend, ...DO_GREET]);
  const terminal = await openTerminal(project);
  terminal.enter(TASK);
  await terminal.choose("In this session");
  await terminal.shows("Accept this amendment? Nobody reads notes.\n  - Write a note");
  await terminal.choose("Accept");
  await terminal.shows("Greeting · Completed · 1 of 1");
});

test("a project's settings are shown before they are trusted", async () => {
  const project = await greetingProject([{ text: "Hello." }], { "waymark.json": '{ "allow": ["make deploy"] }' });
  const terminal = await openTerminal(project);
  terminal.enter("Hi");
  await terminal.shows(/Trust these settings[\s\S]*make deploy/);
  await terminal.choose("Go on without them");
  await terminal.shows("Hello.");
});

test("a secret file is read after a typed yes, and a write beyond the limits is reverted", async () => {
  const script = [move("read_file", { path: ".env" }), move("run_command", { command: "touch far.txt" }), finish()];
  const project = await greetingProject(script, { ".env": "COLOUR=teal\n" });
  const terminal = await openTerminal(project, { flags: ["--only", "hello.txt"] });
  terminal.press(KEY.shiftTab);
  terminal.enter("Look around");
  await terminal.shows("Let the model read .env?");
  terminal.enter("yes");
  await terminal.choose("Revert them");
  await terminal.shows("Task completed");
  expect(lastResult(project)).toContain("COLOUR=teal");
  expect(project.read("far.txt")).toBeUndefined();
});

test("a request that is taller than the screen says so beside its choices", async () => {
  const command = `touch x\n${"true\n".repeat(80)}npm --version`;
  const terminal = await openTerminal(await greetingProject([move("run_command", { command, outside_sandbox: true })]));
  terminal.press(KEY.shiftTab);
  terminal.enter("Look");
  await terminal.shows("Scroll up to read all of it.");
});
