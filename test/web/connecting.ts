import { existsSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { openEditor } from "../acp/editor.ts";
import { machine } from "../support/cli.ts";
import { held, publish } from "../support/greeting.ts";
import { modelServer, PASSES_TRIAL, TEST_KEY } from "../support/model-server.ts";
import { eventually, openPanel, startServer, visit } from "./support.ts";

const LAPTOP = { viewport: { width: 1366, height: 768 } };

describe("connecting a model", () => {
  it("goes from no model through a wrong key to a reply with no restart, and the key never comes back", async () => {
    const model = await modelServer([
      { status: 401 },
      ...PASSES_TRIAL,
      { text: "Ready." },
      { text: "Here too." },
      { text: "And here." },
    ]);
    const user = await machine();
    const server = await startServer(user);
    const { page, log, dialog, alert, button, item, choose, say, idle, isAccessible } = await visit(server.url, LAPTOP);
    await button(/^Model:/).click();
    await item("Connect a model").waitFor();
    expect(await item("Another model").count()).toBe(0);
    await page.keyboard.press("Escape");

    await button("Connect a model").click();
    await dialog.getByLabel("Address").fill(model.url);
    await dialog.getByLabel("Key", { exact: true }).fill("wrong-key");
    await button("claude-haiku-5-5").click();
    await button("Try and connect").click();
    await alert.getByText("did not accept the key").waitFor();
    await isAccessible();
    await dialog.getByLabel("Key", { exact: true }).fill(` ${TEST_KEY} `);
    await button("Try and connect").click();
    await dialog.getByText("anthropic/claude-haiku-5-5 is connected").waitFor();
    await button("Done").click();
    await page.getByText("What shall we work on?").waitFor();
    await choose(/^Mode:/, "Chat");
    await say("Are you there?");
    await log.getByText("Ready.").waitFor();
    await idle();
    expect(model.requests[3].headers["x-api-key"]).toBe(TEST_KEY);

    expect((await user.run(["ask", "And you?"])).stdout).toContain("Here too.");
    const editor = await openEditor(user);
    await (await editor.newSession()).prompt("And you?");
    expect(model.requests.map(({ headers }) => headers["x-api-key"]).slice(4)).toEqual([TEST_KEY, TEST_KEY]);

    await choose(/^Model:/, "Connect a model");
    await dialog.getByText("key stored").waitFor();
    const events = `/sessions/${page.url().split("/").at(-1)}/events?follow=false`;
    const answers = [
      ...["/model", "/project", "/sessions", events].map((path) => server.api(path)),
      server.api("/model", { method: "PUT", body: `{"key": ${TEST_KEY}}` }),
    ].map(async (answer) => (await answer).text());
    const kept = page.evaluate(() => JSON.stringify(localStorage) + document.body.outerHTML);
    expect((await Promise.all([...answers, kept])).join()).not.toContain(TEST_KEY.slice(0, 8));

    await button("Forget").click();
    await dialog.getByText("are forgotten").waitFor();
    expect(existsSync(join(user.state, "connected-model.json"))).toBe(false);
    await button("Cancel").click();
    await page.getByRole("link", { name: "New session" }).click();
    await page.getByText("No model is set up yet").waitFor();
  });

  it("connects a compatible server by keyboard, and stores nothing of a trial that was closed", async () => {
    const slow = held({ text: "Late." });
    const model = await modelServer([slow, ...PASSES_TRIAL], { parameters: 7e9 });
    const user = await machine();
    user.env.ANTHROPIC_BASE_URL = user.nowhere;
    const server = await startServer(user);
    const { page, box, dialog, button, tabTo, hasFocus } = await visit(server.url, LAPTOP);
    const { keyboard } = page;
    const submit = async () => {
      await tabTo(button("Connect a model"), "Shift+Tab");
      await keyboard.press("Enter");
      await hasFocus(dialog.getByLabel("API key"));
      await keyboard.press("Tab");
      await keyboard.press("Tab");
      await keyboard.type("typed-for-anthropic");
      await tabTo(dialog.getByLabel("API key"), "Shift+Tab");
      await keyboard.press("ArrowLeft");
      await keyboard.press("Tab");
      await keyboard.type(model.origin.replace("http://", ""));
      await keyboard.press("Tab");
      await eventually(() => dialog.getByLabel("Model", { exact: true }).inputValue()).toBe("weights.gguf");
      await keyboard.press("Enter");
    };
    await submit();
    await slow.asked;
    await dialog.getByText("Trying the model").waitFor();
    const abandoned = page.waitForEvent("requestfailed");
    await keyboard.press("Escape");
    await abandoned;
    await server.api("/project");
    slow.release();
    expect((await (await server.api("/model")).json()).connected).toBeUndefined();

    await submit();
    await hasFocus(button("Done"));
    await dialog.getByText("The size of its context is unknown").waitFor();
    await keyboard.press("Enter");
    await hasFocus(box);
    await button("Model: openai-compatible/weights.gguf").waitFor();
    expect(model.requests.map(({ headers }) => headers.authorization)).toEqual([undefined, undefined, undefined]);
  });

  it("answers да and a provider's failure in Russian, with the page's controls, and goes on with Ollama", async () => {
    const ollama = await modelServer([...PASSES_TRIAL, { text: "Продолжаю." }], { models: ["qwen3", "gemma3"] });
    const { page, log, dialog, button, say, idle } = await openPanel([publish(), { status: 402, error: "Pay up" }], {
      ...LAPTOP,
      locale: "ru-RU",
      env: { OLLAMA_HOST: ollama.origin },
    });
    await say("Поздоровайся с миром");
    await button("Выполнить").waitFor();
    await idle();
    await say("да");
    await log.getByText("Сообщение не запускает план. Нажмите «Выполнить»").waitFor();
    await idle();
    await say("Сделай короче");
    await log.getByText(/Квота .* исчерпаны \(402 Pay up\): .* в меню моделей/).waitFor();
    expect(await log.innerText()).not.toMatch(/--model|waymark apply/);

    await button("Подключить модель").click();
    await dialog.getByLabel("Ollama").check();
    await page.setViewportSize({ width: 300, height: 768 });
    const [frame, cancel] = [await dialog.boundingBox(), await button("Отмена").boundingBox()];
    expect(cancel.x).toBeGreaterThan(frame.x);
    await button("gemma3").click();
    await button("Проверить и подключить").click();
    await button("Готово").click();
    await button("Модель: ollama/gemma3").waitFor();
    await log.locator(".go-on button").click();
    await log.getByText("Продолжаю.").waitFor();
    expect(await button("Подключить модель").count()).toBe(0);
  });
});
