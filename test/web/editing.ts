import { readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { GREET, held, NOTE, publish, SIGN } from "../support/greeting.ts";
import { eventually, openPlan } from "./support.ts";

describe("editing the plan", () => {
  it("restores an earlier revision from the history", async () => {
    const { send, button, dialog, log, titles } = await openPlan();
    await send({ type: "edit", revision: 1, edits: [{ type: "delete", id: NOTE.id }] });
    await button("Revision 2").click();
    await button("Restore revision 1", dialog).click();
    await log.getByText("You restored revision 1").waitFor();
    expect(await titles()).toEqual([GREET.title, NOTE.title, SIGN.title]);
  });

  it("shows the plan above the box, and reorders, deletes and adds steps until Save or Discard", async () => {
    const more = { notes: "It is in **hello.txt**.", limits: { only: ["*.txt"] } };
    const { page, plan, box, log, project, row, button, titles, shows } = await openPlan([], { more });
    await shows("0 of 3", "Ready");
    await plan.getByRole("heading", { name: "Greeting" }).waitFor();
    expect(await plan.locator(".overview").innerText()).toMatch(/It is in hello\.txt\.\s+Write only \*\.txt/);
    const [above, below] = [await plan.boundingBox(), await box.boundingBox()];
    expect(below.y - (above.y + above.height)).toSatisfy((gap) => gap > 0 && gap < 20);

    await button("Move down", row(GREET.title)).click();
    await button("Move up", row(SIGN.title)).click();
    expect(await titles()).toEqual([NOTE.title, SIGN.title, GREET.title]);
    await button("Discard").click();
    expect(await titles()).toEqual([GREET.title, NOTE.title, SIGN.title]);

    const target = await row(GREET.title).boundingBox();
    await button(/^Reorder/, row(SIGN.title)).hover();
    await page.mouse.down();
    await page.mouse.move(target.x + 10, target.y + 5, { steps: 8 });
    await page.mouse.up();
    await eventually(titles).toEqual([SIGN.title, GREET.title, NOTE.title]);
    await plan.getByLabel("Add a step").fill("Celebrate");
    await page.keyboard.press("Enter");
    // Clicks are swallowed for a moment after a drag.
    await eventually(async () => {
      await button("Delete step", row(NOTE.title)).click();
      return titles();
    }).toEqual([SIGN.title, GREET.title, "Celebrate"]);
    expect((await project.plan()).revision).toBe(1);
    await button("Save").click();
    await log.getByText("You edited the plan · Revision 2").waitFor();
    expect((await project.plan()).steps.map(({ title }) => title)).toEqual([SIGN.title, GREET.title, "Celebrate"]);
  });

  it("rewords a step, and edits its check, its order of waiting and the limits", async () => {
    const { plan, project, alert, row, button, titles, isAccessible } = await openPlan();
    await button(SIGN.title).click();
    await plan.getByLabel("Title", { exact: true }).fill("");
    await plan.getByLabel("Title", { exact: true }).pressSequentially("Sign it twice");
    await plan.getByLabel("Details").fill("In ink.");
    await plan.getByRole("textbox", { name: "Files" }).fill("a, b.txt\n\nc.txt\n");
    await plan.getByRole("textbox", { name: "Check" }).fill("test -f c.txt");
    await plan.getByLabel("Only the steps that I choose").check();
    await plan.getByLabel(`2. ${NOTE.title}`).check();
    await isAccessible();
    await button("Done").click();
    await row("Sign it twice").getByText("After step 2").waitFor();
    await button("Move up", row("Sign it twice")).and(plan.locator("[aria-disabled]")).waitFor();
    await button(/^Reorder/, row("Sign it twice")).press("ArrowUp");
    await alert.getByText(`must come after "${NOTE.title}"`).waitFor();
    expect(await titles()).toEqual([GREET.title, NOTE.title, "Sign it twice"]);

    await button("Edit the title, notes and limits").click();
    await plan.getByLabel("Title", { exact: true }).fill("Signed greeting");
    await plan.getByLabel("Never write").fill("*.{lock,json}");
    await plan.getByLabel("May run outside the sandbox").fill("npm install");
    await button("Save").click();
    await button("Revision 2").waitFor();
    const saved = await project.plan();
    expect(saved).toMatchObject({
      title: "Signed greeting",
      limits: { never: ["*.{lock,json}"], outside: ["npm install"] },
    });
    expect(saved.steps[2]).toMatchObject({
      title: "Sign it twice",
      details: "In ink.",
      files: ["a, b.txt", "c.txt"],
      check: "test -f c.txt",
      after: ["note"],
    });
  });

  it("keeps unsaved edits through a newer revision and a reload, also those that no longer fit", async () => {
    const revised = held(publish([{ ...GREET, details: "Be warm." }, SIGN, { id: "post", title: "Post it" }]));
    const { page, plan, box, project, alert, row, button, say, titles, implement, idle } = await openPlan([revised]);
    await say("Drop the note");
    for (const [title, typed] of [
      [NOTE.title, "Write a long note"],
      [GREET.title, "Greet everyone"],
    ]) {
      await button(title).click();
      await plan.getByLabel("Title", { exact: true }).fill(typed);
    }
    revised.release();
    await alert.getByText("Write a long note").waitFor();
    await page.keyboard.type(" now");
    await idle();
    await box.fill("half a thought");

    await page.reload();
    await button("Open the plan in full").click();
    await row("Greet everyone now").getByText("Be warm.").waitFor();
    expect(await box.inputValue()).toBe("half a thought");
    await implement();
    await alert.getByText("Keep or drop them first").waitFor();
    await button("Keep as a new step").click();
    await button("Save").click();
    await button("Revision 3").waitFor();
    const expected = ["Greet everyone now", SIGN.title, "Post it", "Write a long note"];
    expect(await titles()).toEqual(expected);
    expect(await project.plan()).toMatchObject({ status: "ready", steps: expected.map((title) => ({ title })) });
  });

  it("has a step revised on a comment, and shows what each revision changed", async () => {
    const { page, log, dialog, model, row, button } = await openPlan([
      publish([GREET, { ...NOTE, title: "Write a short note" }, SIGN]),
    ]);
    await button("Comment", row(NOTE.title)).click();
    await page.keyboard.type("Keep it short");
    await button("Send", row(NOTE.title)).click();
    await row("Write a short note").getByText("Revised").waitFor();
    expect(model.requests[1].messages.at(-1).text).toMatch(/note.*Keep it short/s);
    expect(await log.locator("ins").innerText()).toMatch(/^short\s*$/);
    await button("Revision 2").click();
    await dialog.getByRole("heading", { name: "Revision 2 by the agent" }).waitFor();
    await dialog.locator("ins", { hasText: "short" }).waitFor();
  });

  it("exports and imports Markdown, and deletes the plan only after a confirmation", async () => {
    const { page, plan, alert, dialog, row, button, choose, titles, shows } = await openPlan();
    await button("Delete step", row(SIGN.title)).click();
    const download = page.waitForEvent("download");
    await choose("More plan actions", "Export as Markdown");
    const exported = readFileSync(await (await download).path(), "utf8");
    expect(exported).toContain(`2. [ ] ${NOTE.title}`);
    expect(exported).not.toContain(SIGN.title);

    const exportedFrom = page.url();
    const importFile = async (buffer) => {
      const chooser = page.waitForEvent("filechooser");
      await choose("More plan actions", "Import a plan");
      await (await chooser).setFiles({ name: "plan.md", mimeType: "text/markdown", buffer });
    };
    await importFile(Buffer.from(exported));
    await eventually(() => page.url()).not.toBe(exportedFrom);
    await button("Revision 1").waitFor();
    expect(await titles()).toEqual([GREET.title, NOTE.title]);
    await importFile(Buffer.from("Nothing to do here.\n"));
    await alert.getByText(/no steps/i).waitFor();
    await importFile(Buffer.from("- [ ] T001 Add it\n- [ ] T002 Use it\n## Checklist\n- [ ] It works\n"));
    await alert.getByText("Some boxes are outside the steps (line 4)").waitFor();
    await importFile(Buffer.from("\ufeff# Чужой план\r\n\r\n- [x] Первый\r\n- [ ] Второй\r\n", "utf16le"));
    await shows("1 of 2", "Ready");
    expect(await titles()).toEqual(["Первый", "Второй"]);
    await choose("More step actions", "Delete step", row("Первый"));
    await button("Save").click();
    await button("Revision 2").waitFor();
    await shows("0 of 1", "Ready");

    await button("Delete the plan").click();
    await button("Cancel", dialog).click();
    expect(await plan.count()).toBe(1);
    await button("Delete the plan").click();
    await button("Delete", dialog).click();
    await plan.waitFor({ state: "detached" });
  });
});
