import { describe, expect, it } from "vitest";
import { put } from "../support/folders.ts";
import { DO_GREET, DO_NOTE, finish, GREET, held, move, NOTE, SIGN, write } from "../support/greeting.ts";
import { eventually, openPlan } from "./support.ts";

describe("a plan under way", () => {
  it("pauses and resumes, and lets only the pending steps be edited", async () => {
    const editing = held(DO_GREET[1]);
    const { plan, project, row, button, implement, shows } = await openPlan([
      DO_GREET[0],
      editing,
      DO_GREET[2],
      ...DO_NOTE,
    ]);
    await implement();
    await shows("0 of 3", "In progress");
    await row(GREET.title).getByText("Using read_file").waitFor();
    expect(await button(/^(Reorder|Delete step)/, row(GREET.title)).count()).toBe(0);
    await button("Move up", row(NOTE.title)).and(plan.locator("[aria-disabled]")).waitFor();
    await button("Delete step", row(SIGN.title)).click();
    await button("Save").click();
    await shows("0 of 2", "In progress");

    await button("Pause").click();
    await button("Pausing…").waitFor();
    editing.release();
    await shows("0 of 2", "Stopped");
    await button("Resume").click();
    await shows("2 of 2", "Completed");
    expect(project.read("note.txt")).toBe("noted\n");
  });

  it("runs up to a step, shows its diff and its check's output, and undoes it without losing later edits", async () => {
    const steps = [{ ...GREET, check: "grep world hello.txt" }, NOTE];
    const { page, dialog, alert, log, project, row, button, choose, onStep, shows, isAccessible } = await openPlan(
      DO_GREET,
      {
        steps,
      },
    );
    await onStep(GREET.title, "Run up to here");
    await shows("1 of 2", "Stopped");
    await log.getByText("Paused after step 1, as asked.").waitFor();
    await page.getByPlaceholder("A message resumes the plan").waitFor();
    await button(GREET.title).click();
    const step = row(GREET.title);
    await eventually(() => step.locator(".diff-line").allTextContents()).toEqual(["-hello you", "+hello world"]);
    await step.locator("summary", { hasText: "Passed" }).click();
    await step.locator("pre", { hasText: "hello world" }).waitFor();
    await isAccessible();
    await choose("More plan actions", "All changes to files");
    await dialog.getByText("+hello world").waitFor();
    await button("Close").click();

    put(project.cwd, { "hello.txt": "hello mine\n" });
    await button("Undo", step).click();
    await alert.getByText("Conflict in hello.txt").waitFor();
    expect(project.read("hello.txt")).toBe("hello mine\n");
    put(project.cwd, { "hello.txt": "hello world\n" });
    await button("Undo", step).click();
    await shows("0 of 2", "Stopped");
    expect(project.read("hello.txt")).toBe("hello you\n");
    await button("Redo").click();
    await shows("1 of 2", "Stopped");
    expect(project.read("hello.txt")).toBe("hello world\n");
  });

  it("retries a failed step with a mended check, and skips another", async () => {
    const { plan, row, button, onStep, implement, shows, isAccessible } = await openPlan([
      finish("No luck.", "failed"),
      finish(),
      finish("No paper.", "failed"),
      finish(),
    ]);
    await implement();
    await row(GREET.title).getByText("No luck.").waitFor();
    await shows("0 of 3", "Stopped");
    await isAccessible();
    await onStep(GREET.title, "Edit step");
    await plan.getByRole("textbox", { name: "Check" }).fill("grep -q you hello.txt");
    await button("Retry").click();
    await row(NOTE.title).getByText("No paper.").waitFor();
    await shows("1 of 3", "Stopped");
    await button("Skip").click();
    await shows("2 of 3", "Stopped");
    await button("Resume").click();
    await shows("3 of 3", "Completed");
    await row(NOTE.title).getByText("Skipped").waitFor();
    await plan.getByText("1 of 3 verified").waitFor();
  });

  it("runs independent steps in parallel, and asks before it repeats one that left the sandbox", async () => {
    const steps = ["Left", "Right"].map((title) => ({ id: title.toLowerCase(), title, after: [] }));
    const gates = { left: held(write("same.txt", "left\n")), right: held(write("same.txt", "right\n")) };
    const scripts = {
      left: [gates.left, finish()],
      right: [
        gates.right,
        move("run_command", { command: "true", outside_sandbox: true }),
        finish(),
        finish("Redone."),
      ],
    };
    const reply = ({ messages }) => {
      const [, id] = [
        ...messages
          .map(({ text }) => text)
          .join("\n")
          .matchAll(/Current step, .*?id: (left|right)/gs),
      ].at(-1);
      const next = scripts[id].shift();
      return typeof next === "function" ? next() : next;
    };
    const { page, row, button, item, shows } = await openPlan(Array(6).fill(reply), {
      steps,
      flags: ["--allow", "true"],
    });
    await row("Right").getByText("Independent").waitFor();
    await button("Implement").click();
    await item("2").click();
    await item("In this session").click();
    for (const { title } of steps) await row(title).getByText("In parallel").waitFor();
    for (const gate of Object.values(gates)) gate.release();
    await page.getByRole("region", { name: "Do this step again?" }).getByText("Step 2").waitFor();
    await button("Do it again").click();
    await shows("2 of 2", "Completed");
  });
});
