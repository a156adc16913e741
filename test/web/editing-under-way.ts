import { describe, expect, it } from "vitest";
import { DO_GREET, DO_NOTE, finish, GREET, held, NOTE, publish, SIGN } from "../support/greeting.ts";
import { eventually, openPlan } from "./support.ts";

describe("editing a plan under way", () => {
  it("goes on taking the keys as the step starts or is removed, and rewords it once it is paused", async () => {
    const [first, second] = [held(finish()), held(DO_NOTE[0])];
    const resumed = held(finish());
    const last = { id: "post", title: "Post it", details: "By air.", check: "true" };
    const { page, plan, box, alert, model, project, send, row, button, implement, shows } = await openPlan(
      [first, second, resumed],
      { steps: [SIGN, NOTE, last] },
    );
    await implement();
    await first.asked;
    await button(NOTE.title).click();
    await page.keyboard.type(" in");
    first.release();
    await alert.getByText("This step started before your edit was saved").waitFor();
    await page.keyboard.type(" ink\n");
    await second.asked;
    await button("Pause to apply it").click();
    await eventually(() => button("Pause to apply it").getAttribute("aria-disabled")).toBeNull();
    second.release();
    await shows("1 of 3", "Stopped");

    await button("Write a note in ink").click();
    await button("Edit step").click();
    await plan.getByLabel("Details").fill("Blue will do.");
    await button("Resume").click();
    await resumed.asked;
    expect(model.requests.at(-1).text).toMatch(/Write a note in ink.*Blue will do/s);

    await button(last.title).click();
    await send({ type: "edit", revision: 2, edits: [{ type: "delete", id: last.id }] });
    await shows("1 of 2", "In progress");
    await page.keyboard.type(" today\n");
    await button("Keep as a new step").click();
    await row("Post it today").waitFor();
    await button("Save").click();
    await button("Revision 4").waitFor();
    expect((await project.plan()).steps[2]).toMatchObject({
      title: "Post it today",
      details: "By air.",
      check: "true",
    });
    expect(await box.inputValue()).toBe("");
  });

  it("offers no Undo during a run, and no Retry or Edit that a revision has ruled out", async () => {
    const failing = held(finish("No paper.", "failed"));
    const revising = held(publish([GREET, { ...NOTE, details: "Use a card." }]));
    const { page, row, button, onStep, implement, shows, idle } = await openPlan([...DO_GREET, failing, revising], {
      steps: [GREET, NOTE],
    });
    const offered = ({ title }) => row(title).locator(".step-buttons button").allTextContents();
    await implement();
    await shows("1 of 2", "In progress");
    await button(GREET.title).click();
    expect([await offered(GREET), await button("Delete the plan").isDisabled()]).toEqual([[], true]);
    failing.release();
    await shows("1 of 2", "Stopped");
    expect([await offered(GREET), await offered(NOTE)]).toEqual([["Undo"], ["Retry", "Edit step", "Skip", "Undo"]]);

    await onStep(NOTE.title, "Comment");
    await page.getByRole("textbox", { name: "Comment" }).fill("Try a card");
    await page.keyboard.press("Enter");
    await revising.asked;
    await eventually(() => offered(GREET)).toEqual([]);
    revising.release();
    await shows("1 of 2", "Ready");
    await idle();
    expect([await offered(GREET), await offered(NOTE)]).toEqual([["Undo"], ["Edit step", "Skip", "Undo"]]);
  });
});
