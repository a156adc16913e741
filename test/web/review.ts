import { describe, expect, it } from "vitest";
import { put } from "../support/folders.ts";
import { BEND, DO_BEND, DO_NOTE, finish, LIMIT_FILES, move, NOTE, publish, TASK } from "../support/greeting.ts";
import { openLongPlan, TWELVE } from "./long-plan.ts";
import { eventually, openPlan } from "./support.ts";

const run = (command) => move("run_command", { command });
const listed = (dialog) => dialog.locator(".diff > summary > .literal").allTextContents();
const lines = (dialog) => dialog.locator(".diff-line").allTextContents();

describe("the review", () => {
  it("shows changed tests first, proof and 500 files, and sends comments made by mouse and by keyboard", async () => {
    const steps = [{ ...TWELVE[0], check: "cat billing/part-1.txt" }, BEND, ...TWELVE.slice(2)];
    const many = "mkdir billing rates; for day in $(seq 500); do echo @hello.txt > rates/day-$day.csv; done";
    const work = run(`${many}; echo 7 passed > billing/part-1.txt; echo ok > test/z.sh; echo hello all > hello.txt`);
    const { page, dialog, log, model, button, onStep, shows, idle, tabTo, hasFocus, isAccessible } = await openLongPlan(
      [work, finish(), ...DO_BEND, { text: "I will plan that." }],
      { steps, files: LIMIT_FILES },
    );
    await onStep(BEND.title, "Run up to here");
    await shows("2 of 12", "Stopped");
    await idle();
    await button("Review").click();
    await eventually(() => listed(dialog)).toEqual([
      "test/limit.sh",
      "test/z.sh",
      "rates/",
      "billing/part-1.txt",
      "hello.txt",
    ]);
    expect(await dialog.locator("mark").allTextContents()).toEqual(["2", "1", "you", "all"]);
    await button("Accept the changed tests", dialog).click();
    await dialog.locator("summary", { hasText: "rates/" }).getByText("500 files").click();
    await dialog.getByText("Show more (400 left)").waitFor();
    await dialog.getByLabel("Filter the files").fill("DAY-499");
    await eventually(() => listed(dialog)).toEqual(["test/limit.sh", "rates/day-499.csv"]);
    await button("Comment on line 1", dialog.locator(".review-files")).click();
    await page.keyboard.type("Not a rate");
    await isAccessible();

    await tabTo(button(/^1 Add a currency/, dialog), "Shift+Tab");
    await page.keyboard.press("Enter");
    await dialog.locator("pre", { hasText: "7 passed" }).waitFor();
    await dialog.getByText("Proved: its check fails").waitFor();
    await tabTo(button("Comment on removed line 1", dialog));
    await page.keyboard.press("ArrowDown");
    await page.keyboard.press("Enter");
    await page.keyboard.type("Greet by name");
    await page.keyboard.press("Escape");
    await hasFocus(button("Comment on line 1", dialog).last());

    await page.reload();
    await page.setViewportSize({ width: 300, height: 768 });
    expect((await page.locator("h1", { hasText: TASK }).boundingBox()).width).toBeGreaterThan(80);
    await button("Review 2 comments").press("Enter");
    await dialog.locator(".comment-bar summary").click();
    await button("rates/day-499.csv:1").click();
    await eventually(() => listed(dialog)).toEqual(["rates/day-499.csv"]);
    expect(await dialog.getByRole("textbox", { name: "Comment" }).inputValue()).toBe("Not a rate");
    // Agent mode would set the other ten steps going.
    expect(await button("Send and fix").count()).toBe(0);
    await button("Send and plan").press("Enter");
    await log.getByText("I will plan that.").waitFor();
    await button("Review").waitFor();
    const { text } = model.requests.at(-1);
    for (const part of ["`rates/day-499.csv:1`\nNot a rate", "> +@hello.txt", "Greet by name", "> +hello all"])
      expect(text).toContain(part);
    expect(await log.locator(".attachment").allInnerTexts()).toEqual(["rates/day-499.csv:1", "hello.txt:1"]);
  });

  it("takes a comment mid-run, shows and undoes a skipped and a paused step, and lists a file once after undos and redos", async () => {
    const third = run("echo c >> hello.txt; until [ -e .git/go ]; do sleep 0.1; done");
    const { page, dialog, log, plan, project, button, mode, implement, shows, idle, hasFocus } = await openPlan(
      [run("echo a >> hello.txt"), finish(), run("echo b >> hello.txt"), finish("No luck.", "failed"), third],
      { steps: ["Alpha", "Beta", "Gamma"].map((title) => ({ title })) },
    );
    await implement();
    await shows("1 of 3", "Stopped");
    await button("Skip").click();
    await button("Resume").click();
    await eventually(() => project.read("hello.txt")).toContain("c");
    await button("Review").click();
    await page.keyboard.press("Control+.");
    await button(/^3 Gamma/, dialog).click();
    expect(await button("Undo", dialog).isDisabled()).toBe(true);
    await button(/^1 Alpha/, dialog).click();
    await button("Comment on line 2", dialog).click();
    await page.keyboard.type("Why this letter?");
    await button("Send to the agent").click();
    await log.getByText("Why this letter?").waitFor();
    expect(await mode()).toBe("Agent");
    await button("Pause").click();
    await button("Pausing…").waitFor();
    put(project.cwd, { ".git/go": "" });
    await log.getByText("Paused").waitFor();
    await idle();

    await button("Review").click();
    const reverse = async (step, action, then) => {
      await button(new RegExp(`^\\d ${step}`), dialog).click();
      if (action === "Undo") await dialog.locator(".diff-line.added", { hasText: step[0].replace("G", "c") }).waitFor();
      await button(action, dialog).dblclick();
      await hasFocus(button(action === "Undo" ? "Redo" : "Undo", dialog));
      expect(project.read("hello.txt")).toBe(`hello you\n${then}`);
    };
    await reverse("Gamma", "Undo", "a\nb\n");
    await reverse("Beta", "Undo", "a\n");
    await reverse("Gamma", "Redo", "a\nc\n");
    await reverse("Beta", "Redo", "a\nb\nc\n");
    await button("All changes to files", dialog).click();
    await eventually(() => lines(dialog)).toEqual([" hello you", "+a", "+b", "+c"]);
    expect(await listed(dialog)).toEqual(["hello.txt"]);
    await page.keyboard.press("Escape");
    await hasFocus(button("Review"));
    await button("Beta", plan).click();
    await plan.getByText("+b").waitFor();
  });

  it("has a comment fixed, and undoes a step of an earlier plan and restores that plan", async () => {
    const fix = [run("echo Noted. > note.txt"), finish("Capitalised.")];
    const { page, dialog, log, project, button, choose, say, titles, implement, shows, idle, isAccessible } =
      await openPlan([...DO_NOTE, ...fix, publish([{ title: "Something else" }], { title: "Second" })], {
        steps: [NOTE],
      });
    await implement();
    await shows("1 of 1", "Completed");
    await idle();
    await button("note.txt", log).click();
    await button("Comment on line 1").click();
    await page.keyboard.type("Make it a sentence");
    await button("Send and fix").click();
    await log.getByText("Capitalised.").waitFor();
    expect(project.read("note.txt")).toBe("Noted.\n");
    await button("Undo", log).click();
    await button("Redo", log).waitFor();
    await idle();

    await choose(/^Mode:/, "Plan");
    await say("Now another thing");
    await eventually(titles).toEqual(["Something else"]);
    await idle();
    await button("note.txt", log).first().click();
    await dialog.getByRole("heading", { name: `Step 1 ${NOTE.title}` }).waitFor();
    const earlier = dialog.locator("nav section", { hasText: "Earlier plan 1 · Greeting" });
    await button(`1 ${NOTE.title}`, earlier).click();
    await eventually(() => lines(dialog)).toEqual(["+noted"]);
    await button("Undo", dialog).click();
    await dialog.getByText("This step was undone").waitFor();
    expect(project.read("note.txt")).toBeUndefined();
    await button(/^Text and revisions/, earlier).click();
    await dialog.getByText(NOTE.check).waitFor();
    await isAccessible();
    await button("Restore revision 1", dialog).press("Enter");
    await eventually(titles).toEqual([NOTE.title]);
    await shows("0 of 1", "Ready");
  });
});
