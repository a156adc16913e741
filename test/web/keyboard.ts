import { describe, expect, it } from "vitest";
import { DO_GREET, finish, GREET, held, move, NOTE, publish, SIGN, TASK } from "../support/greeting.ts";
import { eventually, openPanel, openPlan } from "./support.ts";

const BACK = "Shift+Tab";

/** Everything here goes through the keys: nothing is clicked, filled or focused from outside. */
function keysOf({ page, item, tabTo, hasFocus }) {
  const press = async (...keys) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  const use = async (target, key = "Tab") => {
    await tabTo(target, key);
    await press("Enter");
  };
  const pick = async (name) => {
    await hasFocus(page.getByRole("menu").locator(":focus"));
    await tabTo(item(name), "ArrowDown");
    await press("Enter");
    await page.getByRole("menu").waitFor({ state: "detached" });
  };
  return { press, use, pick, type: (text) => page.keyboard.type(text) };
}

describe("by keyboard alone", () => {
  it("cycles the modes, answers, edits the plan and comments, without ever losing the focus", async () => {
    const panel = await openPanel([
      move("ask_user", { question: "Formal?", options: ["Yes", "No"] }),
      publish([GREET, NOTE, SIGN]),
      { text: "Noted." },
    ]);
    const { plan, box, log, dialog, project, row, button, mode, titles, tabTo, hasFocus, idle } = panel;
    const { press, use, pick, type } = keysOf(panel);
    await hasFocus(box);
    for (const [key, next] of [
      ["Control+.", "Agent"],
      ["Meta+.", "Chat"],
      ["Control+.", "Plan"],
    ]) {
      await press(key);
      await eventually(mode).toBe(next);
    }
    await type(TASK);
    await press("Shift+Enter");
    await type("kindly");
    await press("Enter");
    await log.getByText(`${TASK} kindly`).waitFor();
    await use(button("No"), BACK);
    await hasFocus(box);
    await plan.waitFor();
    await idle();

    await tabTo(button(/^Reorder/, row(SIGN.title)), BACK);
    await press("ArrowUp", "ArrowUp", "ArrowUp", "ArrowDown");
    expect(await titles()).toEqual([GREET.title, SIGN.title, NOTE.title]);
    await use(button(SIGN.title));
    await type(" twice");
    await press("Enter");
    await hasFocus(button("Sign it twice"));
    await press("End", "Alt+ArrowUp");
    expect(await titles()).toEqual([GREET.title, NOTE.title, "Sign it twice"]);
    await press("Home", "ArrowDown", "Alt+ArrowDown");
    await use(button("More step actions", row(NOTE.title)));
    await pick("Delete step");
    await hasFocus(button("Sign it twice"));
    await tabTo(plan.getByLabel("Add a step"));
    await type("Rest\n");
    await use(button("Save"));
    await hasFocus(box);
    expect((await project.plan()).steps.map(({ title }) => title)).toEqual([GREET.title, "Sign it twice", "Rest"]);

    await use(button("More step actions", row("Rest")), BACK);
    await pick("Comment");
    await hasFocus(plan.getByRole("textbox", { name: "Comment" }));
    await type("For how long?\n");
    await log.getByText("Noted.").waitFor();
    await idle();
    await use(button("Delete the plan"), BACK);
    await press("Escape");
    await hasFocus(button("Delete the plan"));
    await press("Enter");
    await use(button("Delete", dialog));
    await plan.waitFor({ state: "detached" });
    await hasFocus(box);
  });

  it("implements, stops, resumes, retries, reads a step and undoes it", async () => {
    const stalled = held(finish());
    const panel = await openPlan([stalled, finish("No luck.", "failed"), ...DO_GREET], { steps: [GREET] });
    const { box, project, row, button, shows, hasFocus } = panel;
    const { use, pick } = keysOf(panel);
    await use(button("Implement"), BACK);
    await pick("In this session");
    await stalled.asked;
    await hasFocus(box);
    await use(button("Stop"));
    await hasFocus(box);
    await use(button("Resume"), BACK);
    await button("Retry").waitFor();
    await shows("0 of 1", "Stopped");
    await use(button("Retry"), BACK);
    await shows("1 of 1", "Completed");
    await hasFocus(box);
    await use(button(GREET.title), BACK);
    await row(GREET.title).getByText("+hello world").waitFor();
    await use(button("Undo"));
    await eventually(() => project.read("hello.txt")).toBe("hello you\n");
  });

  it("renames a session and adds a rule", async () => {
    const panel = await openPlan();
    const { page, dialog, button, tabTo, hasFocus } = panel;
    const { use, pick, type } = keysOf(panel);
    await use(button(/^Actions for/), BACK);
    await pick("Rename");
    await hasFocus(dialog.getByLabel("Title"));
    await type("Typed\n");
    await page.getByRole("heading", { name: "Typed" }).waitFor();
    await use(page.getByRole("link", { name: "Rules" }), BACK);
    await tabTo(page.getByLabel("Rule", { exact: true }));
    await type("Be kind\n");
    await page.getByRole("listitem").getByText("Be kind").waitFor();
  });
});
