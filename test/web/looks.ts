import { describe, expect, it } from "vitest";
import { DO_GREET, GREET, move, NOTE, SIGN } from "../support/greeting.ts";
import { eventually, openPanel, openPlan, visit } from "./support.ts";

describe("how it looks", () => {
  it("fits 400 px in the dark, with everything in reach", async () => {
    const long = { id: "long", title: "x".repeat(200), files: [`${"folder/".repeat(30)}file.ts`] };
    const { page, log, button, onStep, titles, shows, isAccessible } = await openPlan(DO_GREET, {
      steps: [long, GREET],
      viewport: { width: 400, height: 760 },
      colorScheme: "dark",
    });
    await onStep(GREET.title, "Move up");
    await eventually(titles).toEqual([GREET.title, long.title]);
    await onStep(GREET.title, "Run up to here");
    await shows("1 of 2", "Stopped");
    await button(GREET.title).click();
    await page.getByText("+hello world").waitFor();
    const beyond = (all) =>
      all.filter((node) => node.getBoundingClientRect().right > 400).map((node) => node.outerHTML);
    expect(await page.locator("main :is(button, summary, p, li, textarea)").evaluateAll(beyond)).toEqual([]);
    const send = await button("Send").boundingBox();
    expect(send.y + send.height).toBeLessThan(760);
    expect((await log.boundingBox()).height).toBeGreaterThan(100);
    expect(await page.evaluate(() => getComputedStyle(document.body).backgroundColor)).toBe("rgb(22, 23, 24)");
    await isAccessible();

    await button("Show sessions").click();
    await page.getByRole("link", { name: "Rules" }).click();
    await page.getByRole("navigation").waitFor({ state: "hidden" });
  });

  it("speaks the browser's language", async () => {
    const { page, server } = await openPlan([], { steps: [GREET, NOTE, SIGN] });
    const address = server.url + new URL(page.url()).hash;
    for (const [locale, lang, start, steps] of [
      ["ru-RU", "ru", "Выполнить", "3 шага"],
      ["pt-PT", "pt", "Implementar", "3 etapas"],
      ["ja-JP", "en", "Implement", "3 steps"],
    ]) {
      const tab = await visit(address, { locale });
      await tab.button(start).waitFor();
      await tab.log.getByText(steps).waitFor();
      expect(await tab.page.locator("html").getAttribute("lang")).toBe(lang);
    }
  });

  it("opens a long conversation at its end, and keeps the reader's place while it draws the rest", async () => {
    const reads = Array.from(
      { length: 150 },
      (_, line) => move("read_file", { path: "hello.txt", limit: line + 1 }).calls,
    );
    const { page, log, say, button, idle } = await openPanel([{ calls: reads.flat() }, { text: "The end." }]);
    await say("The beginning");
    await log.getByText("The end.").waitFor();
    await idle();
    await page.reload();
    const inView = (text) =>
      log
        .getByText(text)
        .evaluateAll(
          ([node]) => !!node && node.getBoundingClientRect().top > 0 && node.getBoundingClientRect().top < innerHeight,
        );
    await eventually(() => inView("The end.")).toBe(true);
    expect(await log.getByText("The beginning").count()).toBe(0);

    const moved = await log.evaluate(async (box) => {
      const top = () => box.querySelector(".batch:last-of-type").getBoundingClientRect().top;
      const before = top();
      for (let round = 0; round < 6; round++) {
        box.scrollBy(0, -200);
        for (let frame = 0; frame < 4; frame++) await new Promise(requestAnimationFrame);
      }
      return top() - before;
    });
    expect(moved).toBeCloseTo(1200, -1);

    await log.hover();
    await eventually(async () => {
      await page.mouse.wheel(0, -1500);
      return inView("The beginning");
    }).toBe(true);
    expect(await log.locator(".call").count()).toBe(150);
    await button("Go to the latest").click();
    await eventually(() => inView("The end.")).toBe(true);
  });
});
