import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { folder } from "../support/folders.ts";
import {
  DO_GREET,
  DO_NOTE,
  finish,
  GREET,
  greetingProject,
  held,
  move,
  NOTE,
  publish,
  SIGN,
  TASK,
  write,
} from "../support/greeting.ts";
import { KEY, openTerminal } from "./terminal.ts";

async function planned(script, options = {}) {
  const project = await greetingProject(script);
  const terminal = await openTerminal(project, options);
  terminal.enter(TASK);
  await terminal.shows("Implement this plan?");
  return { project, terminal };
}

/** An editor that runs these shell commands on the file, one for each time that it is opened. */
function scriptedEditor(...sittings) {
  const cases = sittings.map((commands, index) => `${index + 1}) ${commands};;`).join("\n");
  const home = folder({
    editor: `here=$(dirname "$0"); echo >> "$here/n"; case $(wc -l < "$here/n") in\n${cases}\nesac`,
  });
  return { EDITOR: `sh ${join(home, "editor")}`, TMPDIR: home };
}

test("a task becomes a plan, and the plan is carried out", async () => {
  const thinking = held(DO_NOTE[1]);
  const writing = move("write_file", { path: "note.txt", content: "noted\n" }, "Nothing is noted yet", [
    "write",
    "finish",
  ]);
  const { project, terminal } = await planned([publish(), ...DO_GREET, writing, thinking], { columns: 60, rows: 50 });
  await terminal.becomes(`
    Waymark PROJECT
    Describe a task to get a plan. Nothing changes until you
    start it.

    › Greet the world

    ┃ Greeting
    ┃
    ┃ 1. Change the greeting
    ┃    check: grep -q world hello.txt
    ┃ 2. Write a note
    ┃    check: test -f note.txt

    Greeting · Ready · 0 of 2

    Implement this plan?
    ❯ In this session
      In a new session
      Move or delete steps first · ctrl+p
      Edit it in your editor first · ctrl+g
      Keep planning
      ↑↓ choose · enter confirm · or type what to change
    ────────────────────────────────────────────────────────────
    ›  Say what to change, or /implement
    ────────────────────────────────────────────────────────────
      Plan …`);
  expect(project.read("hello.txt")).toBe("hello you\n");

  await terminal.choose("In this session");
  await thinking.asked;
  await terminal.becomes(`
    Waymark PROJECT
    Describe a task to get a plan. Nothing changes until you
    start it.

    › Greet the world

    ┃ Greeting
    ┃
    ┃ 1. Change the greeting
    ┃    check: grep -q world hello.txt
    ┃ 2. Write a note
    ┃    check: test -f note.txt

    ▸ Step 1: Change the greeting

    ● read_file hello.txt
    ● edit_file hello.txt
      │ @@ -1,1 +1,1 @@
      │ -hello you
      │ +hello world
    ● check grep -q world hello.txt (passed)

    ✓ Step 1 completed, verified and proved: its check fails
      without its changes
      It greets the world.
      modified hello.txt

    ▸ Step 2: Write a note

    ● write_file note.txt
      │ @@ -0,0 +1,1 @@
      │ +noted

    * Working (0s · esc to interrupt)

    Greeting · In progress · 1 of 2 · 1 verified, 1 proved
      ✓ 1. Change the greeting (proved)
      ▸ 2. Write a note
           Nothing is noted yet
           next: write → finish
    ────────────────────────────────────────────────────────────
    ›  Send a message to steer the run
    ────────────────────────────────────────────────────────────
      Agent …`);
  expect([terminal.colourOf("-hello you"), terminal.colourOf("+hello world")]).toEqual([1, 2]);

  thinking.release();
  await terminal.shows("Greeting · Completed · 2 of 2");
  expect(await terminal.leave()).toBe(0);
  expect([project.read("hello.txt"), project.read("note.txt")]).toEqual(["hello world\n", "noted\n"]);
});

test("typing yes starts nothing, and a dismissed menu does not stop a later start", async () => {
  const { project, terminal } = await planned([publish([GREET]), { text: "It is one line." }, ...DO_GREET]);
  terminal.enter("yes");
  await terminal.shows(/does not start the plan[\s\S]*Implement this plan/);
  expect(project.model.requests).toHaveLength(1);

  terminal.press(KEY.escape);
  await terminal.hides("Implement this plan?");
  terminal.enter("Is it a big change?");
  await terminal.shows("It is one line.");
  await terminal.hides("esc to interrupt");
  expect(project.read("hello.txt")).toBe("hello you\n");

  terminal.press(KEY.shiftTab);
  await terminal.shows("Any message starts the plan");
  terminal.enter("go");
  await terminal.shows("Greeting · Completed · 1 of 1");
});

test("steps are moved and deleted by key, and only what is left runs, in a new session", async () => {
  const { project, terminal } = await planned([publish([GREET, SIGN, NOTE]), ...DO_NOTE, ...DO_GREET]);
  terminal.press(KEY.ctrl("p"));
  await terminal.shows("❯ ○ 1. Change the greeting");
  terminal.press("JJ", KEY.up, KEY.up, "d");
  await terminal.shows("Step 1: Sign it. Delete it?");
  terminal.press(KEY.enter);
  await terminal.shows(/❯ ○ 1\. Write a note[\s\S]*○ 2\. Change the greeting/);
  terminal.press(KEY.escape);
  await terminal.hides("J/K move");

  terminal.enter("/implement new");
  await terminal.shows("Greeting · Completed · 2 of 2");
  expect((await project.plan()).steps.map(({ id }) => id)).toEqual(["note", "greet"]);

  terminal.enter("/sessions");
  await terminal.choose(".* · 0 of 2");
  await terminal.shows("Greeting · Ready · 0 of 2");
  terminal.enter("/delete");
  await terminal.choose("Delete");
  await terminal.shows("Deleted the plan");
});

test("edits made in $EDITOR outlast a mistake in them", async () => {
  const env = scriptedEditor(
    `sed -i 's/Write a note/Write a memo/; s/id: note/id: greet/' "$1"`,
    `sed -i '/Write a memo/,$ s/id: greet/id: note/' "$1"; echo '3. Sign it' >> "$1"`,
  );
  const { project, terminal } = await planned([publish()], { env, columns: 120 });
  terminal.press(KEY.ctrl("g"));
  await terminal.shows(/line \d+: .*greet[\s\S]*Your edits were not applied/);
  const [, draft] = /kept in (\S+)/.exec(terminal.text());
  expect(readFileSync(draft, "utf8")).toContain("Write a memo");

  await terminal.choose("Edit again");
  await terminal.shows("You edited the plan (revision 2)");
  expect((await project.plan()).steps.map(({ title }) => title)).toEqual([GREET.title, "Write a memo", "Sign it"]);
  expect(existsSync(draft)).toBe(false);
  expect(await terminal.leave()).toBe(0);
});

test("edits of a plan that changed meanwhile are refused, and can be laid on top", async () => {
  const revise = `"$NODE" "$WAYMARK" resume "Sign it too" < /dev/null > /dev/null 2>&1`;
  const env = scriptedEditor(`${revise}; sed -i 's/Write a note/Write a memo/' "$1"`);
  const { project, terminal } = await planned([publish(), publish([GREET, NOTE, SIGN])], { env });
  terminal.press(KEY.ctrl("g"));
  await terminal.choose("Apply mine on top");
  await terminal.shows("You edited the plan (revision 3)");
  expect((await project.plan()).steps.map(({ title }) => title)).toEqual([GREET.title, "Write a memo", "Sign it"]);
});

test("an editor that is missing leaves the plan and the terminal as they were", async () => {
  const { terminal } = await planned([publish()], { env: { EDITOR: "no-such-editor" } });
  terminal.enter("/edit");
  await terminal.shows('The editor "no-such-editor" was not found');
  expect(await terminal.leave()).toBe(0);
});

test("a plan that stopped after step 1 is offered at the next start", async () => {
  const { project, terminal } = await planned([publish(), ...DO_GREET, ...DO_NOTE]);
  terminal.enter("/until 1");
  await terminal.shows("Greeting · Stopped · 1 of 2");
  await terminal.leave();

  const again = await openTerminal(project, { columns: 60 });
  await again.becomes(`
    Waymark PROJECT
    Describe a task to get a plan. Nothing changes until you
    start it.

    There is an unfinished plan here.
      Greeting · Stopped · 1 of 2 · 1 verified, 1 proved
        ✓ 1. Change the greeting (proved)
        ○ 2. Write a note

    ❯ Go on at step 2
      Open it without going on
      Start something new
      ↑↓ choose · enter confirm · or type a new task
    ────────────────────────────────────────────────────────────
    ›  Describe a task
    ────────────────────────────────────────────────────────────
      Plan …`);
  await again.choose("Go on at step 2");
  await again.shows("Greeting · Completed · 2 of 2");

  again.enter("/undo 2");
  await again.shows("Undid step 2");
  expect(project.read("note.txt")).toBeUndefined();
  again.enter("/diff");
  await again.shows(/^-hello you\n\+hello world/m);
  again.enter("/redo");
  await again.shows("Restored step 2");
  expect(project.read("note.txt")).toBe("noted\n");
});

test("a run is steered, paused, and goes on past a failed step by retry and skip", async () => {
  const reading = held(DO_GREET[0]);
  const script = [publish(), reading, finish("Too hard.", "failed"), ...DO_GREET, finish("No paper.", "failed")];
  const { project, terminal } = await planned(script);
  await terminal.choose("In this session");
  await reading.asked;
  terminal.enter("Keep it short");
  terminal.enter("/pause");
  await terminal.shows("Pausing");
  reading.release();
  await terminal.shows("Greeting · Stopped · 0 of 2");

  terminal.enter("/resume");
  await terminal.shows(/✗ Step 1 failed[\s\S]*Stopped/);
  expect(project.model.requests.at(-1).text).toContain("Keep it short");
  terminal.enter("/retry");
  await terminal.shows(/✗ Step 2 failed[\s\S]*Stopped/);
  terminal.press(KEY.ctrl("p"), KEY.enter);
  await terminal.choose("Skip it");
  await terminal.shows("Greeting · Completed · 2 of 2");
});

test("a long plan shows the steps around the one that matters", async () => {
  const steps = Array.from({ length: 40 }, (_, index) => ({ title: `Port module ${index + 1}` }));
  const { terminal } = await planned([publish(steps)], { rows: 20 });
  terminal.press(KEY.ctrl("p"), "j".repeat(19));
  await terminal.shows(/↑ 1\d more\n[\s\S]*❯ ○ 20\. Port module 20\n[\s\S]*↓ 1\d more/);
  expect(terminal.screen()).toContain("Greeting · Ready · 0 of 40");
});

test("steps that run in parallel are shown together", async () => {
  const steps = ["a", "b"].map((id) => ({ id, title: `Write ${id}`, files: [`${id}.txt`], after: [] }));
  const ending = held(finish());
  const names = ["a", "b"];
  const reply = ({ tools, messages }) => {
    if (!tools.some(({ name }) => name === "finish")) return publish(steps);
    return messages.at(-1).role === "tool" ? ending() : write(`${names.shift()}.txt`, "text\n");
  };
  const { terminal } = await planned(reply);
  terminal.enter("/parallel 2");
  terminal.enter("/implement here");
  await terminal.shows(/In progress · 0 of 2 · 2 in parallel\n {2}▸ 1\. Write a[\s\S]*▸ 2\. Write b/);
  await terminal.shows(/^\[1\] ● write_file/m);
  await terminal.shows(/^\[2\] ● write_file/m);
  ending.release();
  await terminal.shows("Greeting · Completed · 2 of 2");
});
