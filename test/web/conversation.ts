import { describe, expect, it } from "vitest";
import { finish, held, move, write } from "../support/greeting.ts";
import { openPanel } from "./support.ts";

describe("the conversation", () => {
  it("takes an effort, folds the model's thoughts, and keeps them open once they are stored", async () => {
    const reply = {
      reasoning: "**Weighing it**\n\nAt <b>length</b>.",
      text: "One two three four five",
      wordDelay: 100,
    };
    const { page, model, log, choose, say, idle, isAccessible } = await openPanel([reply]);
    await choose(/^Model:/, /^high/);
    await page.keyboard.press("Escape");
    await say("Think");
    await log.getByText("Weighing it").waitFor();
    expect(await log.getByText("length").count()).toBe(0);
    await log.getByText("Thoughts").click();
    await log.getByText("four five").waitFor();
    await idle();
    expect(await log.locator(".thoughts .fold-body").innerText()).toContain("At <b>length</b>.");
    expect(model.requests[0].body.reasoning_effort).toBe("high");
    await isAccessible();
  });

  it("answers in the chosen mode and model, with highlighted code and the tokens used", async () => {
    const text = "**Bold** &amp; plain\n\n```js\nconst a = 1;\n```\n\n| A |\n|---|\n| cell |";
    const { page, log, model, choose, say, mode, dialog, alert, idle, isAccessible } = await openPanel([
      { text, usage: { input: 1200, output: 300 } },
      { text: "From the other one." },
    ]);
    await choose(/^Mode:/, "Chat");
    await say("Show me");
    await log.locator(".hljs-keyword", { hasText: "const" }).waitFor();
    expect(await log.locator("p:has(strong)").innerText()).toBe("Bold & plain");
    expect(await log.getByRole("cell").innerText()).toBe("cell");
    expect([await mode(), model.requests[0].tools]).toEqual(["Chat", []]);
    await page.getByText("1.5K tokens").waitFor();
    await idle();
    await isAccessible();

    const name = async (text) => {
      await choose(/^Model:/, "Another model");
      await dialog.getByLabel("Model").fill(text);
      await page.keyboard.press("Enter");
    };
    await name("nobody/knows");
    await alert.getByText("nobody").waitFor();
    await name("openai-compatible/other");
    await say("Again");
    await log.getByText("From the other one.").waitFor();
    expect(model.requests[1].model).toBe("other");
  });

  it("shows a reply while it streams, and Stop ends it", async () => {
    const gate = held({ text: "Half of a thought", stall: true });
    const { log, say, button, idle } = await openPanel([gate, { text: "The whole thought." }]);
    await say("Think");
    await log.getByText("Working…").waitFor();
    gate.release();
    await log.getByText("Half of a thought").waitFor();
    await button("Stop").click();
    await log.getByText("Stopped", { exact: true }).waitFor();
    await idle();
    await button("Continue").click();
    await log.getByText("The whole thought.").waitFor();
    await log.locator(".reply", { hasText: "Half of a thought" }).getByText("Stopped before the end").waitFor();
  });

  it("folds tool calls, shows the look-ahead, takes a message mid-run, and undoes and redoes two tasks with no plan", async () => {
    const second = held(write("new.txt", "fresh\n"));
    const { log, model, project, choose, say, button } = await openPanel([
      move("read_file", { path: "hello.txt" }, "Looking at the greeting", ["write the file", "finish"]),
      second,
      finish("Written."),
      write("more.txt", "more\n"),
      { text: "Half of", stall: true },
    ]);
    await choose(/^Mode:/, "Agent");
    await say("Write a file");
    await second.asked;
    await log.locator(".activity").getByText("Looking at the greeting").waitFor();
    expect(await log.locator(".activity li").allTextContents()).toEqual(["write the file", "finish"]);
    expect(await log.getByText("hello you").count()).toBe(0);
    await log.locator("summary", { hasText: "hello.txt" }).click();
    await log.getByText("hello you").waitFor();

    await say("And be brief");
    second.release();
    await button("Undo").waitFor();
    expect(model.requests[2].text).toContain("And be brief");
    await say("And another");
    await log.getByText("Half of").waitFor();
    await button("Stop").click();
    for (const [index, [action, left]] of [
      ["Undo", "fresh\n"],
      ["Undo", ""],
      ["Redo", "fresh\n"],
      ["Redo", "fresh\nmore\n"],
    ].entries()) {
      await button(action).click();
      await log.locator(".file-list").nth(index).waitFor();
      expect([project.read("new.txt"), project.read("more.txt")].join("")).toBe(left);
    }
  });

  it("completes / with custom commands, and sends the one that was picked", async () => {
    const files = { ".claude/commands/fix.md": "---\ndescription: Fix an issue\n---\nFix issue $ARGUMENTS." };
    const { page, box, log, model } = await openPanel([{ text: "Seen." }], { files });
    await box.pressSequentially("/f");
    await page.getByRole("option", { name: "/fix Fix an issue", selected: true }).waitFor();
    await box.press("Enter");
    await box.pressSequentially("12");
    await box.press("Enter");
    await log.getByText("Seen.").waitFor();
    expect(model.requests[0].text).toContain("Fix issue 12.");
  });

  it("keeps markup from a model or a file as text, and loads nothing that it names", async () => {
    const markup = '<img src="/x.png" onerror="window.ran=1"><script>window.ran=1</script>';
    const { page, log, plan, say, server } = await openPanel(
      [
        { text: `${">".repeat(5000)} deep`, ...move("read_file", { path: "page.html" }, markup) },
        {
          text: [
            markup,
            "![pixel](/y.png) ![far](https://images.invalid/z.png) <iframe src=/></iframe>",
            "[one](javascript:window.ran=1) [two](jav&#x61;script:window.ran=1) [three](data:text/html,x) [four](/api/rules)",
          ].join("\n\n"),
          ...move("update_plan", { title: markup, notes: markup, steps: [{ title: markup, details: markup }] }),
        },
      ],
      { files: { "page.html": markup } },
    );
    const asked = [];
    page.on("request", (request) => asked.push(request.url().replace(server.origin, "")));
    await say(markup);
    await plan.getByRole("heading", { name: markup }).waitFor();
    await log.locator("summary", { hasText: "page.html" }).click();
    await log.locator("pre", { hasText: markup }).waitFor();
    expect(await page.locator("main :is(img, script, iframe)").count()).toBe(0);
    expect(await page.evaluate(() => window.ran)).toBeUndefined();
    expect(asked.filter((path) => path.endsWith(".png"))).toEqual([]);
    const links = await log.getByRole("link").evaluateAll((all) => all.map(({ href, rel }) => [href, rel]));
    expect(links).toEqual([["https://images.invalid/z.png", "noopener noreferrer"]]);
  });
});
