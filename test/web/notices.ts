import { describe, expect, it } from "vitest";
import { finish, held, move } from "../support/greeting.ts";
import { eventually, openPanel } from "./support.ts";

/** A browser with no window shows no notices and is always in front, so the page is given stand-ins for both. */
function standIns() {
  const note = (entry) => sessionStorage.setItem("told", `${sessionStorage.told ?? ""}${entry};`);
  document.hasFocus = () => !sessionStorage.away;
  Object.defineProperty(document, "hidden", { get: () => sessionStorage.away === "hidden" });
  window.Notification = class {
    static get permission() {
      return sessionStorage.permission ?? "default";
    }
    static async requestPermission() {
      note(`asked on a gesture: ${navigator.userActivation.isActive}`);
      sessionStorage.permission = sessionStorage.answer;
      return sessionStorage.answer;
    }
    constructor(title, { body }) {
      note(`${title}: ${body}`);
      window.lastNotice = this;
    }
    close() {}
  };
}

describe("the browser's notices", () => {
  it("come when a run asks or ends, only away from the page, and never again after a reload", async () => {
    const [question, end] = [held(move("ask_user", { question: "Which one?" })), held(finish())];
    const { page, log, button, choose, say, send, idle } = await openPanel([{ text: "Hello." }, question, end]);
    await page.addInitScript(standIns);
    await page.reload();
    const keep = (items) =>
      page.evaluate((items) => {
        Object.assign(sessionStorage, items);
        document.dispatchEvent(new Event("visibilitychange", { bubbles: true }));
      }, items);
    const told = () => page.evaluate(() => (sessionStorage.told ?? "").split(";").slice(0, -1));
    const toggle = page.getByRole("switch", { name: "Notify me" });
    await toggle.waitFor();
    expect(await told()).toEqual([]);
    await keep({ answer: "denied" });
    await toggle.click();
    await page.getByText("The browser blocks notices").waitFor();
    await keep({ answer: "granted" });
    await toggle.press("Space");
    await eventually(() => toggle.isChecked()).toBe(true);
    expect(await told()).toEqual(["asked on a gesture: true", "asked on a gesture: true"]);
    await keep({ told: "" });

    await choose(/^Mode:/, "Agent");
    await say("Tidy up");
    await log.getByText("Hello.").waitFor();
    await idle();
    await say("Go on");
    await question.asked;
    await page.locator(".session-link .spin").waitFor();
    await keep({ away: "hidden" });
    question.release();
    await eventually(told).toEqual(["Tidy up: Waiting for you"]);

    await keep({ away: "behind another window" });
    await page.reload();
    await log.getByText("Which one?").waitFor();
    await send({ type: "message", text: "The first" });
    await page.locator(".session-link .spin").waitFor();
    await page.getByRole("link", { name: "Rules" }).click();
    await keep({ away: "hidden" });
    end.release();
    await eventually(told).toEqual(["Tidy up: Waiting for you", "Tidy up: Finished"]);
    await keep({ away: "" });
    await page.evaluate(() => window.lastNotice.onclick());
    await button(/^Mode: Agent/).waitFor();
  });
});
