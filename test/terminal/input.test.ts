import { expect, test } from "vitest";
import { greetingProject } from "../support/greeting.ts";
import { KEY, openTerminal } from "./terminal.ts";

/** A model that only counts its replies, and a way to wait for the end of each. */
async function talking(files = {}) {
  let replies = 0;
  const project = await greetingProject(() => ({ text: `Reply ${++replies}.` }), files);
  const terminal = await openTerminal(project);
  async function requestOf(reply) {
    await terminal.shows(`Reply ${reply}.`);
    await terminal.hides("esc to interrupt");
    return project.model.requests[reply - 1];
  }
  return { project, terminal, requestOf };
}

test("Shift+Tab cycles the modes, and the mode on screen is the one that the model works in", async () => {
  const { project, terminal, requestOf } = await talking();
  for (const mode of ["Agent", "Chat", "Plan", "Agent", "Chat"]) {
    terminal.press(KEY.shiftTab);
    await terminal.shows(`  ${mode} shift+tab`);
  }
  expect((await project.run(["sessions", "--json"])).stdout).not.toContain('"id"');
  terminal.enter("Hello");
  expect((await requestOf(1)).tools).toEqual([]);
  terminal.press(KEY.shiftTab);
  terminal.enter("Hello again");
  const tools = (await requestOf(2)).tools.map(({ name }) => name);
  expect([tools.includes("read_file"), tools.includes("edit_file")]).toEqual([true, false]);
});

test("several lines, a long paste and its tabs reach the model whole", async () => {
  const { terminal, requestOf } = await talking();
  const makefile = Array.from({ length: 20 }, (_, index) => `part${index}:\n\techo ${index}`).join("\n");
  terminal.press("one", KEY.ctrl("j"), "two\\", KEY.enter, KEY.paste(makefile.replaceAll("\n", "\r")));
  await terminal.shows("› one\n  two\n  [paste #1 +40 lines]");
  terminal.press(KEY.enter);
  expect((await requestOf(1)).text).toContain(`one\ntwo\n${makefile}`);
});

test("custom commands are completed and sent, and one with a built-in's name has a prefix", async () => {
  const files = { ".claude/commands/step.md": "Take step $ARGUMENTS.", ".claude/commands/plan.md": "My own plan." };
  const { terminal, requestOf } = await talking(files);
  terminal.press("/cus");
  await terminal.shows(/\/custom:plan +My own plan/);
  terminal.press(KEY.enter);
  expect((await requestOf(1)).text).toContain("My own plan.");
  terminal.enter("/step two");
  expect((await requestOf(2)).text).toContain("Take step two.");
});

test("earlier messages come back with the up arrow, after a restart too", async () => {
  const { project, terminal, requestOf } = await talking();
  terminal.enter("Say this twice");
  await requestOf(1);
  terminal.press(KEY.up);
  await terminal.shows("─\n› Say this twice\n─");
  terminal.press(KEY.ctrl("c"));
  await terminal.leave();

  const again = await openTerminal(project);
  again.enter("/help");
  await again.shows("Edit the plan in $EDITOR");
  again.press(KEY.up, KEY.up);
  await again.shows("─\n› Say this twice\n─");
});

test("@ completes a path, in quotes where it needs them, and the file is attached", async () => {
  const { terminal, requestOf } = await talking({ "my docs/план 1.md": "the inside of the file\n" });
  terminal.press("Read @пла");
  await terminal.shows("→ my docs/план 1.md");
  terminal.press(KEY.tab);
  await terminal.shows('› Read @"my docs/план 1.md"');
  terminal.press(KEY.enter);
  expect((await requestOf(1)).text).toContain("the inside of the file");
});

test("slash commands complete, say how they are written, and leave paths alone", async () => {
  const { terminal, requestOf } = await talking();
  terminal.press("/");
  await terminal.shows("→ /implement");
  terminal.enter("nonsense");
  await terminal.shows("There is no command /nonsense");
  terminal.enter("/skip");
  await terminal.shows("Write it as /skip STEP");
  terminal.enter("/implement");
  await terminal.shows("There is no plan yet");
  terminal.enter("/etc/hosts is what?");
  expect((await requestOf(1)).text).toContain("/etc/hosts is what?");
  terminal.enter("/tmp is full");
  expect((await requestOf(2)).text).toContain("/tmp is full");
});

test("the model is switched, a rule is added and removed, and a new session starts afresh", async () => {
  const { terminal, requestOf } = await talking();
  terminal.enter("/model openai-compatible/other");
  terminal.enter("/remember Be brief");
  terminal.enter("First topic");
  const first = await requestOf(1);
  expect([first.model, first.text.includes("Be brief")]).toEqual(["other", true]);

  terminal.enter("/rules");
  await terminal.choose("Be brief");
  await terminal.choose("Remove it");
  terminal.enter("/new");
  terminal.enter("Second topic");
  expect((await requestOf(2)).text).not.toMatch(/Be brief|First topic/);
  terminal.enter("/resume");
  await terminal.choose("First topic");
  await terminal.shows("› First topic\n\n  Reply 1.");
});

test("Markdown is drawn as it streams, and Esc interrupts it", async () => {
  const project = await greetingProject([{ text: "## Half\n\n- a **bold** `reply`", stall: true }]);
  const terminal = await openTerminal(project);
  terminal.enter("Go on for ever");
  await terminal.shows("  Half\n\n  - a bold reply");
  terminal.press(KEY.escape);
  await terminal.shows("! Interrupted");
  await terminal.hides("esc to interrupt");
});
