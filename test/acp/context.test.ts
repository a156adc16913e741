import { symlinkSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { folder } from "../support/folders.ts";
import { DO_GREET, greetingProject, move } from "../support/greeting.ts";
import { openEditor } from "./editor.ts";

const PIXEL = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==";

test("links, selections, embedded text and images all reach the model", async () => {
  const files = { "my docs/план.md": "linked text\n", "long.txt": "first line\nsecond line\nthird line\n" };
  const project = await greetingProject([{ text: "Seen." }], files);
  const session = await (await openEditor(project)).newSession();
  const uri = (path) => pathToFileURL(join(project.cwd, path)).href;
  await session.prompt([
    { type: "text", text: "Look at" },
    { type: "resource_link", name: "план.md", uri: uri("my docs/план.md") },
    { type: "resource_link", name: "long.txt", uri: `${uri("long.txt")}#L2:2` },
    { type: "resource", resource: { uri: "untitled:draft", text: "embedded text" } },
    { type: "image", mimeType: "image/png", data: PIXEL },
  ]);
  const [request] = project.model.requests;
  for (const text of ["linked text", "second line", "embedded text"]) expect(request.text).toContain(text);
  expect(request.text).not.toContain("third line");
  expect(request.raw).toContain(PIXEL);
});

test("custom commands are offered to the editor, and reach the model with their arguments", async () => {
  const project = await greetingProject([{ text: "Seen." }], { ".claude/commands/fix.md": "Fix issue $ARGUMENTS." });
  const editor = await openEditor(project);
  await (await editor.newSession()).prompt("/fix 12");
  expect(editor.of("available_commands_update")[0].availableCommands.at(-1)).toMatchObject({ name: "fix" });
  expect(project.model.requests[0].text).toContain("Fix issue 12.");
});

test("a broken or mistyped command is refused with the cause, and a message may begin with a folder", async () => {
  const project = await greetingProject([{ text: "Seen." }], { ".claude/commands/bad.md": "" });
  const session = await (await openEditor(project)).newSession();
  await expect(session.prompt("/bad")).rejects.toThrow("bad.md is empty");
  await expect(session.prompt("/skp 2")).rejects.toThrow("Did you mean /skip?");
  await session.prompt("/tmp is full");
  expect(project.model.requests[0].text).toContain("/tmp is full");
});

test("the model reads and edits an unsaved buffer, in a folder opened through a link", async () => {
  const project = await greetingProject(DO_GREET);
  const cwd = join(folder(), "link");
  symlinkSync(project.cwd, cwd);
  const buffers = { [join(cwd, "hello.txt")]: "hello you\nnot saved yet\n" };
  const session = await (await openEditor(project, { buffers })).newSession({ cwd });
  await session.setMode("agent");
  await session.prompt("Greet the world");
  expect(project.model.requests[1].messages.at(-1).text).toContain("not saved yet");
  expect(project.read("hello.txt")).toBe("hello world\nnot saved yet\n");
  expect(Object.values(buffers)).toEqual(["hello world\nnot saved yet\n"]);
});

test("a buffer that lags behind the disk reverts no edit", async () => {
  const edit = (old_text, new_text) => move("edit_file", { path: "hello.txt", old_text, new_text });
  const script = [edit("hello", "hi"), move("read_file", { path: "hello.txt" }), edit("you", "all"), { text: "Done." }];
  const project = await greetingProject(script, { "hello.txt": "hello you\n" });
  const buffers = { [join(project.cwd, "hello.txt")]: "hello you\n" };
  const session = await (await openEditor(project, { buffers })).newSession();
  await session.setMode("agent");
  await session.prompt("Greet them all");
  expect(project.read("hello.txt")).toBe("hi all\n");
});

test("the editor's MCP server serves that session alone, and only reads in Plan mode", async () => {
  const notes = folder({ "note.txt": "kept elsewhere\n" });
  const server = createRequire(import.meta.url).resolve("@modelcontextprotocol/server-filesystem/dist/index.js");
  const named = (request, tool) =>
    request.tools.find(({ name }) => name.includes("notes") && name.endsWith(tool))?.name;
  const read = (request) => move(named(request, "read_text_file"), { path: join(notes, "note.txt") });
  const project = await greetingProject([read, { text: "Read." }, { text: "Nothing." }]);
  const editor = await openEditor(project);
  const mcpServers = [{ name: "notes", command: process.execPath, args: [server, notes], env: [] }];
  await (await editor.newSession({ mcpServers })).prompt("Read the note");
  await (await editor.newSession()).prompt("Read the note");
  const [first, second, other] = project.model.requests;
  expect(second.messages.at(-1).text).toContain("kept elsewhere");
  expect([named(first, "write_file"), named(other, "read_text_file")]).toEqual([undefined, undefined]);
});
