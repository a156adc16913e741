import { describe, expect, it } from "vitest";
import { held, move } from "../support/greeting.ts";
import { eventually, openPanel, openTab } from "./support.ts";

const PIXEL = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==";
const TYPES = { png: "image/png", pdf: "application/pdf" };

function paste(box, ...names) {
  return box.evaluate(
    (element, { files, data }) => {
      const clipboardData = new DataTransfer();
      const bytes = Uint8Array.from(atob(data), (c) => c.charCodeAt(0));
      for (const [name, type] of files) clipboardData.items.add(new File([bytes], name, { type }));
      element.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true }));
    },
    { files: names.map((name) => [name, TYPES[name.slice(-3)]]), data: PIXEL },
  );
}

describe("writing a message", () => {
  it("completes @ with files and folders, keeps pasted images and the mode until they are sent, and shows them", async () => {
    const files = { "my docs/план 1.md": "secret recipe\n", "src/auth/login.ts": "login code\n" };
    const { page, box, log, dialog, model, alert, button, choose, mode, isAccessible } = await openPanel(
      [{ text: "Seen." }],
      { files },
    );
    const option = (name) => page.getByRole("listbox").getByTitle(name, { exact: true });
    await box.pressSequentially("Read @lgn");
    await page.getByRole("option", { name: "login.ts src/auth/", selected: true }).waitFor();
    await isAccessible();
    await box.press("Enter");
    await box.pressSequentially("and @my");
    await option("my docs/").waitFor();
    await option("my docs/план 1.md").click();
    await box.pressSequentially("for a@b.example");
    expect(await box.inputValue()).toBe('Read @src/auth/login.ts and @"my docs/план 1.md" for a@b.example');
    expect(await page.getByRole("listbox").count()).toBe(0);

    await paste(box, "paper.pdf", "wrong.png", "shot.png");
    await alert.getByText("paper.pdf is not a PNG").waitFor();
    await button("Remove wrong.png").click();
    await choose(/^Mode:/, "Chat");
    await page.reload();
    await page.getByAltText("shot.png").waitFor();
    expect(await mode()).toBe("Chat");
    await button("Send").click();
    await log.getByText("Seen.").waitFor();
    const [{ text, messages, tools }] = model.requests;
    expect(text).toContain("login code");
    expect(text).toContain("secret recipe");
    expect([tools, messages.flatMap((message) => message.images ?? [])]).toEqual([[], ["image/png"]]);

    await log.getByAltText("shot.png").click();
    await eventually(() => dialog.getByRole("img").evaluate((image) => image.naturalWidth)).toBe(1);
    await page.keyboard.press("Escape");
    await button("src/auth/login.ts", log).press("Enter");
    await dialog.getByText("login code").waitFor();
    await button("Close").click();
    await page.getByRole("link", { name: "New session" }).click();
    await page.getByText("What shall we work on?").waitFor();
    expect([await mode(), await page.locator(".thumbnails").count()]).toEqual(["Plan", 0]);
  });

  it("takes the file that was meant on a quick Enter and no other, also in a half-typed answer", async () => {
    const files = { "src/tax.ts": "tax code\n", "docs/overview/provider.md": "unrelated\n" };
    const ask = (question, options) => move("ask_user", { question, options });
    const { page, box, log, model, button } = await openPanel(
      [ask("Like this?", ["As in @hello.txt"]), ask("Which file?"), { text: "Thanks." }],
      { files },
    );
    await box.pressSequentially("See @");
    await page.getByRole("option", { selected: true }).waitFor();
    const slow = held();
    await page.route("**/paths?*", (route) => slow().then(() => route.continue()));
    await box.pressSequentially("tax\nand");
    slow.release();
    await eventually(() => box.inputValue()).toBe("See @src/tax.ts and");
    await box.fill("Add ");
    await box.pressSequentially("@override");
    await page.getByRole("option", { name: "provider.md", selected: false }).waitFor();
    await eventually(() => page.getByRole("option").count()).toBe(1);
    await box.press("Enter");
    await log.locator(".message").getByText("Add @override", { exact: true }).waitFor();

    await button("As in @hello.txt").click();
    await log.getByText("Which file?").waitFor();
    const answer = page.getByLabel("Your answer");
    await answer.fill("That is");
    await page.reload();
    await answer.press("End");
    await answer.pressSequentially(" @tax\n");
    await eventually(() => answer.inputValue()).toBe("That is @src/tax.ts ");
    await button("Answer").click();
    await log.getByText("Thanks.").waitFor();
    expect(model.requests[2].text).toContain("tax code");
    expect(model.requests[2].text).not.toMatch(/unrelated|hello you/);
  });

  it("shows a reply whole after a reload, and a second window follows the rules and a deletion", async () => {
    const { page, log, project, say, button, idle } = await openPanel([{ text: "Half of a thought", stall: true }]);
    await say("Think");
    await log.getByText("Half of a thought").waitFor();
    await page.reload();
    await log.getByText("Half of a thought", { exact: true }).waitFor();
    await button("Stop").click();
    await idle();

    const id = page.url().split("/").at(-1);
    const second = await openTab(page.context(), page.url().replace(/#.*/, "#/rules"));
    await second.page.getByText("No rules yet").waitFor();
    await project.run(["rules", "add", "Use pnpm"]);
    await project.run(["sessions", "delete", id]);
    await second.page.getByText("Use pnpm").waitFor();
    await page.getByText("No such session").waitFor();
  });
});
