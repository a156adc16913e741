import { expect, test } from "vitest";
import {
  DO_GREET,
  finish,
  GREET,
  greetingProject,
  held,
  NOTE,
  publish,
  SIGN,
  TASK,
  write,
} from "../support/greeting.ts";
import { eventually } from "../web/support.ts";
import { hasEditor, startEditor } from "./code-server.ts";

const TYPED = "my own line";

// One story, since starting the editor takes most of the time.
test("the packed extension, in VS Code, takes a task to a diff and an undo", { timeout: 600_000 }, async ({ skip }) => {
  skip(!(await hasEditor()), "micromamba could not fetch code-server");
  const noting = held(write("note.txt", "noted\n"));
  const script = [publish([GREET, SIGN, NOTE]), ...DO_GREET, noting, finish()];
  const project = await greetingProject(script, { "plan.md": "# Tidy up\n\n1. Sweep the floor\n" });
  const editor = await startEditor(project);
  await editor.open(project.cwd);

  await startsOnlyOnceTrusted(editor);
  await plansWithUnsavedText(editor, project);
  await implementsAnEditedPlan(editor, project, noting);
  await showsTheDiffAndUndoes(editor, project);
  await restartsAndOpensAPlanFile(editor);

  // The editor was given a proxy, and the token must not go through it.
  expect(editor.refused.filter((url) => url.includes("127.0.0.1"))).toEqual([]);
  await editor.page.goto("about:blank");
  await eventually(editor.servers).toEqual([]);
});

async function startsOnlyOnceTrusted({ page, panel, button, command, servers }) {
  await command("Waymark: New Session");
  await button("Manage Workspace Trust", page.locator(".welcome-view")).click();
  const trust = button("Trust", page.locator(".workspace-trust-editor"));
  await trust.waitFor();
  expect(await servers()).toEqual([]);
  await trust.click();
  await button(/^Close/, page.locator(".monaco-modal-editor-block"))
    .first()
    .click();
  await button("Start Waymark", page).click();
  await panel.locator("#message").waitFor();
  expect(await servers()).toHaveLength(1);

  const colourOf = (element) => element.evaluate((node) => getComputedStyle(node).backgroundColor);
  expect(await colourOf(panel.locator("body"))).toBe(await colourOf(page.locator(".part.sidebar")));
}

async function plansWithUnsavedText({ page, panel, status, command, openFile }, project) {
  await openFile("hello.txt");
  await page.keyboard.press("Control+End");
  await page.keyboard.insertText(TYPED);
  await page.keyboard.press("Shift+Home");
  await command("Waymark: Attach Selection to Waymark");
  await panel.getByText("hello.txt:2").waitFor();
  await panel.locator("#message:focus").fill(TASK);
  await page.keyboard.press("Enter");
  await status.getByText("plan ready").waitFor();
  expect(project.model.requests[0].raw).toContain(TYPED);
  expect(project.read("hello.txt")).toBe("hello you\n");
}

async function implementsAnEditedPlan({ panel, button, status, openFile }, project, noting) {
  // The first click comes from the editor.
  await openFile("hello.txt");
  await button("More step actions", panel.locator(".step").filter({ hasText: SIGN.title })).click();
  await panel.getByRole("menuitem", { name: "Delete step" }).click();
  await button("Save").click();
  await panel.getByText("You edited the plan").waitFor();
  await button("Implement").click();
  await panel.getByRole("menuitem", { name: "In this session" }).click();
  await status.getByText("1/2").waitFor();
  noting.release();
  await status.getByText("2/2").waitFor();
  expect(project.read("hello.txt")).toBe(`hello world\n${TYPED}`);
}

async function showsTheDiffAndUndoes({ page, panel, button, command, linesOf }, project) {
  await button("hello.txt", panel.locator(".file-links")).first().click();
  await eventually(() => linesOf(".editor.original")).toEqual(["hello you", TYPED]);
  await eventually(() => linesOf(".editor.modified")).toEqual(["hello world", TYPED]);
  await button("Open File", page.locator(".editor-actions")).click();

  await button("Review").click();
  await panel.getByRole("combobox", { name: "What to review" }).selectOption(`1. ${GREET.title}`);
  await button("Undo", panel.getByRole("dialog")).click();
  await eventually(() => project.read("hello.txt")).toBe(`hello you\n${TYPED}`);
  await eventually(() => linesOf('[data-uri^="vscode-remote:"]')).toEqual(["hello you", TYPED]);

  // The review makes way for what is attached, and the status bar stands in for the browser's notices.
  await command("Waymark: Attach File to Waymark");
  await panel.locator("#message:focus").waitFor();
  expect(await panel.locator("dialog, .notices").count()).toBe(0);
}

async function restartsAndOpensAPlanFile({ page, panel, button, status, openFile, servers }) {
  await openFile("plan.md");
  process.kill((await servers())[0], "SIGKILL");
  await status.getByText("has stopped").click();
  await eventually(() => status.innerText()).not.toContain("has stopped");
  await button("Open in Waymark", page.locator(".editor-actions")).click();
  await panel.locator(".step").getByText("Sweep the floor").waitFor();
  expect(await servers()).toHaveLength(1);
}
