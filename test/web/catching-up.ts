import { describe, expect, it } from "vitest";
import { DO_GREET, DO_NOTE, GREET, held, NOTE } from "../support/greeting.ts";
import { eventually, openPanel, openPlan, openTab, startServer } from "./support.ts";

const steps = [GREET, NOTE];
const entries = (tab) => tab.log.locator(".entries > *").allTextContents();

/** A page that has only just loaded has missed nothing and doubled nothing, so it is the measure. */
async function expectSameAsFresh(tab) {
  await tab.idle();
  const fresh = await openTab(tab.page.context(), tab.page.url());
  await fresh.log.waitFor();
  expect(await entries(tab)).toEqual(await entries(fresh));
}

describe("catching up", () => {
  it("goes on with the tab closed, and a reload and a second tab show the same", async () => {
    const [first, second] = [held(DO_GREET[1]), held(DO_NOTE[1])];
    const panel = await openPlan([DO_GREET[0], first, DO_GREET[2], DO_NOTE[0], second], { steps });
    const [context, address] = [panel.page.context(), panel.page.url()];
    await panel.implement();
    await first.asked;
    await panel.page.close();
    first.release();
    await second.asked;

    const tabs = [await openTab(context, address), await openTab(context, address)];
    await tabs[0].page.reload();
    for (const tab of tabs) await tab.shows("1 of 2", "In progress");
    second.release();
    for (const tab of tabs) await tab.shows("2 of 2", "Completed");
    await expectSameAsFresh(tabs[0]);
    expect(await entries(tabs[1])).toEqual(await entries(tabs[0]));
  });

  it("sends a message once when its answer is lost, and keeps one that cannot be sent", async () => {
    const panel = await openPanel([{ text: "One." }, { text: "Two." }, { text: "Three." }]);
    const { page, box, log, alert, model, say, idle } = panel;
    await say("First");
    await log.getByText("One.").waitFor();
    await idle();
    await page.route("**/commands", (route) => route.fetch().then(() => route.abort()), { times: 1 });
    await say("Second");
    await log.getByText("Two.").waitFor();
    await idle();

    await page.context().setOffline(true);
    await box.fill("Third");
    await box.press("Enter");
    await alert.getByText("out of reach").waitFor();
    await page.context().setOffline(false);
    await box.press("Enter");
    await log.getByText("Three.").waitFor();
    expect(await log.locator(".message").allTextContents()).toEqual(["First", "Second", "Third"]);
    expect(model.requests).toHaveLength(3);
  });

  it.each(["SIGTERM", "SIGKILL"])("catches up with a server that was restarted after %s", async (signal) => {
    const cut = held(DO_NOTE[0]);
    const panel = await openPlan([...DO_GREET, cut, ...DO_NOTE], { steps });
    const { page, project, server, button, shows } = panel;
    await panel.implement();
    await cut.asked;
    server.process.signal(signal);
    await server.process.ended;
    await page.getByText("Reconnecting…").waitFor();
    await project.run(["undo", "1"]);

    expect((await startServer(project, ["--port", server.port])).url).toBe(server.url);
    await shows("0 of 2", "Stopped");
    await eventually(() => page.getByText("Reconnecting…").count()).toBe(0);
    await button("Redo").click();
    await shows("1 of 2", "Stopped");
    await button("Resume").click();
    await shows("2 of 2", "Completed");
    await expectSameAsFresh(panel);
  });
});
