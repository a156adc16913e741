import { describe, expect, it } from "vitest";
import { finish, held, move, publish } from "../support/greeting.ts";
import { FIVE_HUNDRED, isInView, LONG_NOTES, openLongPlan, openPlanFile, TWELVE } from "./long-plan.ts";
import { eventually } from "./support.ts";

const TITLES = TWELVE.map(({ title }) => title);
const OPEN = "Open the plan in full";
const CLOSE = "Show the plan as a list";

/** Clicks where the element is now, some number of times, as a hand that does not follow it would. */
async function clickInPlace(page, target, times) {
  const { x, y, width, height } = await target.boundingBox();
  for (let click = 0; click < times; click++) await page.mouse.click(x + width / 2, y + height / 2);
}

describe("a plan of real size", () => {
  it("is a list of all its titles, where a step moves on with each click, and a double click deletes one", async () => {
    const { page, plan, model, row, button, titles, say, onStep, hasFocus } = await openLongPlan([publish(TWELVE)]);
    for (const title of TITLES) expect(await isInView(button(title)), title).toBe(true);
    expect(await plan.getByText("Cover the yen").count()).toBe(0);

    await clickInPlace(page, button("Move down", row(TITLES[0])), 3);
    expect((await titles()).indexOf(TITLES[0])).toBe(3);
    await page.keyboard.press("Control+z");
    expect((await titles()).indexOf(TITLES[0])).toBe(2);
    await button("Discard").click();

    await button(TITLES[4]).click();
    for (const _ of TITLES[4]) await page.keyboard.press("Backspace");
    await page.keyboard.press("Enter");
    await hasFocus(button(TITLES[4]));
    expect(await button("Save").count()).toBe(0);

    await button("Delete step", row(TITLES[5])).dblclick();
    expect(await titles()).toEqual(TITLES.toSpliced(5, 1));
    await button("Take back the last edit").click();
    expect(await titles()).toEqual(TITLES);

    await onStep(TITLES[1], "Add a step below");
    await hasFocus(plan.getByLabel("Add a step below"));
    await page.keyboard.type("Warn support\nWarn sales\n");
    await page.keyboard.press("Escape");
    await hasFocus(button("Warn sales"));
    expect(await titles()).toEqual(TITLES.toSpliced(2, 0, "Warn support", "Warn sales"));

    // The model is shown the unsaved steps, and its revision drops them for good.
    await say("Take the warnings out");
    await button("Revision 3").waitFor();
    expect(model.requests[1].text).toContain("Warn support");
    expect([await titles(), await button("Save").count()]).toEqual([TITLES, 0]);
  });

  it("opens as a document beside the conversation or in a side bar, is edited in place, and stays open", async () => {
    const panel = await openLongPlan();
    const { page, plan, log, project, row, button, titles, tabTo, hasFocus, onStep, isAccessible } = panel;
    await tabTo(button(OPEN), "Shift+Tab");
    await page.keyboard.press("Enter");
    await hasFocus(button(CLOSE));
    await page.reload();
    const [pane, conversation] = [await plan.boundingBox(), await log.boundingBox()];
    expect([pane.height, pane.x >= conversation.x + conversation.width]).toEqual([768, true]);
    await isAccessible();

    await plan.getByText("Refunds, credit notes").click({ position: { x: 1, y: 8 } });
    await page.keyboard.type("Later: ");
    await page.keyboard.press("Escape");
    await row(TITLES[0])
      .getByText("test -f")
      .click({ position: { x: 1, y: 6 } });
    await page.keyboard.type("true && \n");
    await tabTo(button(/^Reorder/, row(TITLES[0])), "Shift+Tab");
    for (let place = 1; place < 9; place++) await page.keyboard.press("ArrowDown");
    expect(await isInView(button(TITLES[0]))).toBe(true);
    await clickInPlace(page, button("Move down", row(TITLES[0])), 3);
    expect([(await titles()).at(-1), await isInView(row(TITLES[0]).locator(".status-mark"))]).toEqual([
      TITLES[0],
      true,
    ]);
    await button("Save").click();
    await button("Revision 2").waitFor();
    const { notes, steps } = await project.plan();
    expect(notes).toBe(LONG_NOTES.replace("Refunds", "Later: Refunds"));
    expect(steps[11].check).toBe(`true && ${TWELVE[0].check}`);

    await page.setViewportSize({ width: 300, height: 768 });
    await onStep(TITLES[0], "Move up");
    await button(TITLES[0]).click();
    const beyond = (all) =>
      all.filter((node) => node.getBoundingClientRect().right > 300).map((node) => node.outerHTML);
    expect(await plan.locator("button, p, li, textarea").evaluateAll(beyond)).toEqual([]);
    for (const name of ["Save", "Implement", "Send"]) expect(await isInView(button(name)), name).toBe(true);
    await button(CLOSE).click();
    for (const title of TITLES) expect(await isInView(button(title)), title).toBe(true);
  });

  it("keeps the running step in view unless the user looks elsewhere, and an amendment's reason above its words", async () => {
    const reason = "The feed changes every hour.";
    const notes = LONG_NOTES.replace("one day", "an hour");
    const remove = TWELVE.slice(5).map(({ id }) => id);
    const [fourth, fifth] = [held(finish()), held(move("update_plan", { reason, notes, remove }))];
    const steps = TWELVE.map(({ check, files, ...step }) => step);
    const { page, plan, button, implement, shows } = await openLongPlan([finish(), finish(), finish(), fourth, fifth], {
      steps,
    });
    await button(OPEN).click();
    await button(TITLES[11]).hover();
    await implement();
    await fourth.asked;
    await shows("3 of 12", "In progress");
    await eventually(() => isInView(button(TITLES[3]))).toBe(true);

    await page.mouse.wheel(0, 5000);
    await button("Go to the running step").waitFor();
    fourth.release();
    await shows("4 of 12", "In progress");
    await fifth.asked;
    expect(await isInView(button(TITLES[11]))).toBe(true);
    await button("Go to the running step").click();
    expect(await isInView(button(TITLES[4]))).toBe(true);

    await button(CLOSE).click();
    fifth.release();
    const card = page.getByRole("region", { name: "Amend the plan?" });
    await eventually(() => isInView(button("Accept"))).toBe(true);
    expect(await isInView(card.getByText(reason))).toBe(true);
    expect(await card.locator("del, ins").allTextContents()).toEqual(["one day", "an hour", ...TITLES.slice(5)]);
    expect(await card.innerText()).not.toMatch(/Billing assumes|Refunds/);
    await eventually(() => isInView(button(TITLES[4], plan))).toBe(true);
  });

  it("folds 500 tasks into their phases, finds one, and moves one into the next phase", async () => {
    const working = held(finish());
    const { page, plan, project, row, button, titles } = await openPlanFile(FIVE_HUNDRED, [working]);
    const task = (number) => `T${`${number}`.padStart(3, "0")} Port module ${number}`;
    expect([await plan.locator(".phase").count(), (await titles()).length]).toEqual([10, 50]);

    await plan.getByLabel("Find a step").fill("module 377");
    await eventually(titles).toEqual([task(377)]);
    expect(await plan.locator(".phase h3").allTextContents()).toEqual(["Phase 8: Payments"]);
    await plan.getByLabel("Find a step").fill("");

    await button(/^Reorder/, row(task(50))).press("ArrowDown");
    await page.keyboard.press("ArrowDown");
    expect((await titles()).slice(48, 52)).toEqual([49, 51, 50, 52].map(task));
    expect(await isInView(button(task(50)))).toBe(true);

    await button("Run this phase", plan.locator(".phase", { hasText: "Phase 7" })).click();
    await working.asked;
    await eventually(() => isInView(button(task(301)))).toBe(true);
    expect(await isInView(button("Phase 7: Customers"))).toBe(true);
    expect((await project.plan()).steps[50]).toMatchObject({ title: task(50), phase: "Phase 2: Schema" });
  });
});
