import { describe, expect, it } from "vitest";
import { DO_GREET, DO_NOTE, finish, GREET, NOTE, SIGN } from "../support/greeting.ts";
import { eventually, openPanel, openPlan } from "./support.ts";

const steps = [GREET, NOTE];

describe("starting the plan", () => {
  it("stays in Plan mode on a yes in any language, and starts after the menu was dismissed", async () => {
    const { page, log, model, project, say, mode, button, item, implement, shows, idle, isAccessible } = await openPlan(
      [{ text: "Two steps." }, ...DO_GREET, ...DO_NOTE],
      { steps },
    );
    for (const [index, word] of ["yes", "да", "sim"].entries()) {
      await say(word);
      await log
        .getByText(/does not start the plan/)
        .nth(index)
        .waitFor();
      await idle();
    }
    expect([await mode(), model.requests.length]).toEqual(["Plan", 1]);
    await shows("0 of 2", "Ready");

    await button("Implement").click();
    await item("In a new session").waitFor();
    await isAccessible();
    await page.keyboard.press("Escape");
    await say("How long is it?");
    await log.getByText("Two steps.").waitFor();
    await implement();
    await shows("2 of 2", "Completed");
    expect([await mode(), project.read("hello.txt")]).toEqual(["Agent", "hello world\n"]);
  });

  it("runs only what is left when a deletion was never saved, and a step that was only typed", async () => {
    const { plan, project, row, button, implement, shows, titles } = await openPlan([...DO_GREET, finish()], { steps });
    await button("Delete step", row(NOTE.title)).click();
    await plan.getByLabel("Add a step").fill("Look it over");
    await implement();
    await shows("2 of 2", "Completed");
    expect(await titles()).toEqual([GREET.title, "Look it over"]);
    expect(project.read("note.txt")).toBeUndefined();
    await row(GREET.title).getByText("Proved", { exact: true }).waitFor();
    await row("Look it over").getByText("Not verified").waitFor();
  });

  it("refuses a revision that came in behind the menu, and shows the difference", async () => {
    const { alert, model, send, button, item, shows } = await openPlan([], { steps });
    await button("Implement").click();
    await send({ type: "edit", revision: 1, edits: [{ type: "add", step: { title: "Drop the database" } }] });
    await shows("0 of 3", "Ready");
    await item("In this session").click();
    await alert.getByText("The plan has changed").waitFor();
    await alert.getByText("Drop the database").waitFor();
    await shows("0 of 3", "Ready");
    expect(model.requests).toHaveLength(1);
  });

  it("implements in a new session, and keeps this one", async () => {
    const { page, row, button, mode, implement, shows } = await openPlan([...DO_GREET, ...DO_NOTE]);
    const planned = page.url();
    await button("Delete step", row(SIGN.title)).click();
    await implement("In a new session");
    await shows("2 of 2", "Completed");
    expect(await mode()).toBe("Agent");
    expect(page.url()).not.toBe(planned);
    await page.goBack();
    await shows("0 of 2", "Ready");
    expect([await mode(), page.url()]).toEqual(["Plan", planned]);
  });

  it("starts on a message in Agent mode, unsaved edits included", async () => {
    const { model, row, button, choose, say, shows } = await openPlan(DO_NOTE, { steps });
    await button("Delete step", row(GREET.title)).click();
    await choose(/^Mode:/, "Agent");
    await shows("0 of 1", "Ready");
    await say("Go, and be tidy");
    await shows("1 of 1", "Completed");
    expect(model.requests[1].text).toContain("Go, and be tidy");
  });

  it("takes numbered questions for a reply, and carries the dialogue into Agent mode", async () => {
    const { plan, log, model, choose, say, idle } = await openPanel([
      { text: "1. Which provider?\n2. How many retries?" },
      { text: "Either a queue or a cron job." },
      finish(),
    ]);
    await say("Add retries");
    await log.getByText("How many retries?").waitFor();
    await idle();
    expect(await plan.count()).toBe(0);
    await choose(/^Mode:/, "Chat");
    await say("What are my options?");
    await log.getByText("Either a queue").waitFor();
    await idle();
    await choose(/^Mode:/, "Agent");
    await say("do the second");
    await eventually(() => model.requests[2]?.text).toContain("Either a queue or a cron job.");
  });
});
