import fs from "node:fs";
import { expect, it } from "vitest";
import { call, done, lastText, scriptedSession } from "../../../test/support/agents.ts";
import { project } from "../../../test/support/file-tools.ts";
import { folder } from "../../../test/support/folders.ts";

it.each([
  ["the first version", "a\r\nb\r\n", "a\nb\n", "A\r\nB\r\n"],
  ["the first version less its last line end", "a\nb\n", "a\nb", "A\nB\n"],
  ["unsaved text that an edit has saved", "a\nb\n", "a\nb\nc\n", "A\nB\nc\n"],
])("a buffer that stays at %s reverts no edit", async (_, saved, buffer, result) => {
  const p = project({ f: saved }, { buffers: { read: async () => buffer } });
  await p.edit("f", "a", "A");
  expect((await p.read("f")).text).toMatch(/^A/);
  await p.edit("f", "b", "B");
  expect(p.text("f")).toBe(result);
});

it("a buffer that lags behind a command reverts nothing in the next turn, and new typing still counts", async () => {
  const root = folder({ f: "a\nb\n" });
  let buffer = "a\nb\n";
  const script = [
    ...[call("run_command", { command: "printf 'A\\nb\\n' > f" }), done()],
    ...[call("edit_file", { path: "f", old_text: "b", new_text: "B" }), done()],
    ...[call("read_file", { path: "f" }), done()],
  ];
  const buffers = { read: async () => buffer };
  const { session, model } = await scriptedSession(script, { project: root, buffers, allow: ["*"] });
  await session.run("One").result;
  await session.run("Two").result;
  expect(fs.readFileSync(`${root}/f`, "utf8")).toBe("A\nB\n");

  buffer = "typed\n";
  await session.run("Three").result;
  expect(lastText(model.requests.at(-1))).toBe("typed\n");
});

it("text that the editor saves before an edit is no part of the diff, and outlasts the undo", async () => {
  const root = folder({ f: "a\nb\nc\n" });
  let buffer: string | undefined = "a\nb\nc\ntyped\n";
  const save = async (_session, path) => {
    fs.writeFileSync(path, buffer);
    buffer = undefined;
  };
  const script = [
    call("read_file", { path: "f" }),
    call("edit_file", { path: "f", old_text: "a", new_text: "A" }),
    done(),
  ];
  const { session } = await scriptedSession(script, { project: root, buffers: { read: async () => buffer, save } });
  await session.run("Edit").result;
  expect(await session.compare("f")).toEqual({ before: "a\nb\nc\ntyped\n", after: "A\nb\nc\ntyped\n" });
  await session.send({ type: "undo" });
  await expect.poll(() => fs.readFileSync(`${root}/f`, "utf8")).toBe("a\nb\nc\ntyped\n");
});
