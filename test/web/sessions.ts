import { describe, expect, it } from "vitest";
import { DO_NOTE, finish, held, move, NOTE, publish } from "../support/greeting.ts";
import { eventually, openPanel, openPlan, visit } from "./support.ts";

describe("sessions and rules", () => {
  it("lists a session from the command line, follows its run, and renames and deletes it", async () => {
    const last = held(DO_NOTE[1]);
    const { page, dialog, project, server, button, choose, shows } = await openPanel([
      publish([NOTE]),
      DO_NOTE[0],
      last,
    ]);
    await project.run(["plan", "From the shell"]);
    await page.getByRole("link", { name: "From the shell" }).click();
    await shows("0 of 1", "Ready");
    const applying = project.run(["apply"]);
    await shows("0 of 1", "In progress");
    last.release();
    await shows("1 of 1", "Completed");
    expect((await applying).code).toBe(0);

    await choose(/^Actions for/, "Rename");
    await dialog.getByLabel("Title").fill("Заметка");
    await button("Save", dialog).click();
    await page.getByRole("link", { name: "Заметка" }).waitFor();
    const address = page.url();
    await choose(/^Actions for/, "Delete");
    await button("Delete", dialog).click();
    await page.getByText("What shall we work on?").waitFor();
    expect(await (await server.api("/sessions")).json()).toEqual([]);
    await page.goto(address);
    await page.getByText("No such session").waitFor();
  });

  it("diffs, undoes and redoes a step of a deleted plan", async () => {
    const { page, dialog, log, button, implement, shows, isAccessible } = await openPlan(DO_NOTE, { steps: [NOTE] });
    await implement();
    await shows("1 of 1", "Completed");
    await button("Delete the plan").click();
    await button("Delete", dialog).click();
    await button("Review").click();
    await button(`1 ${NOTE.title}`, dialog).click();
    await dialog.locator(".diff-line.added").first().waitFor();
    await isAccessible();
    await button("Undo", dialog).click();
    await button("Redo", dialog).click();
    await dialog.locator(".diff-line.added").first().waitFor();
    await page.keyboard.press("Escape");
    await log.getByText("Step 1 of plan 1 restored").waitFor();
  });

  it("adds and deletes rules, which reach the model, and shows those that it stores", async () => {
    const { page, log, dialog, model, project, button, choose, say, isAccessible } = await openPanel([
      move("remember", { rule: "Amounts are in cents", about: "billing" }),
      finish(),
    ]);
    await page.getByRole("link", { name: "Rules" }).click();
    await page.getByText("No rules yet").waitFor();
    await page.getByLabel("Rule", { exact: true }).fill("Use pnpm");
    await button("Add rule").click();
    await page.getByRole("listitem").getByText("Use pnpm").waitFor();

    await page.getByRole("link", { name: "New session" }).click();
    await choose(/^Mode:/, "Agent");
    await say("Remember the cents");
    await log.getByText("New rule about billing").waitFor();
    expect(model.requests[0].text).toContain("Use pnpm");

    await page.getByRole("link", { name: "Rules" }).click();
    await button("Delete rule", page.getByRole("listitem").filter({ hasText: "Use pnpm" })).click();
    await isAccessible();
    await button("Delete", dialog).click();
    await eventually(() => page.locator(".rules li > p").allTextContents()).toEqual(["Amounts are in cents"]);
    expect((await project.run(["rules"])).stdout).not.toContain("pnpm");
  });

  it("takes the token out of the address, and says what to do without one", async () => {
    const { page, box, server } = await openPanel([]);
    await box.waitFor();
    expect(page.url()).toBe(`${server.origin}/`);
    const stranger = await visit(server.origin);
    await stranger.page.getByText("This page needs its token").waitFor();
  });
});
