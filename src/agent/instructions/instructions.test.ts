import fs from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { call, done, eventsOf, lastText, scriptedSession } from "../../../test/support/agents.ts";
import { folder, put } from "../../../test/support/folders.ts";

const checkout = (files) => folder({ ".git/HEAD": "", ...files });
const words = (text) => text.match(/word-\w+/g) ?? [];

/** Asks one question, and gives the marked words that reached the model and what the user was told. */
async function asked(project, options = {}) {
  const { session, model } = await scriptedSession(() => ({ text: "Yes." }), { project, ...options });
  await session.ask("Well?").result;
  const told = (await eventsOf(session, "notice")).map(({ text }) => text);
  return { sent: words(model.requests[0].text), told, request: model.requests[0] };
}

test("both files arrive from the repository's root down, with their imports, each once", async () => {
  const top = checkout({
    "AGENTS.md": "\ufeffword-root\r\n",
    "CLAUDE.md":
      "@AGENTS.md\nword-claude, see @docs/rules.md#style. Not `@docs/no.md`, <!-- @docs/no.md --> or @/lib/db.ts",
    "docs/rules.md": "word-rules @more.md",
    "docs/more.md": "word-more @../CLAUDE.md",
    "docs/no.md": "word-no",
    "pk/AGENTS.md": "word-copy",
    "pk/CLAUDE.md": "word-copy",
    "pk/web/AGENTS.md": "word-web",
    "pk/web/CLAUDE.local.md": "word-local",
    "pk/other/AGENTS.md": "word-other",
  });
  fs.symlinkSync("AGENTS.md", join(top, "pk/web/CLAUDE.md"));
  expect(await asked(join(top, "pk/web"))).toMatchObject({
    sent: ["root", "claude", "rules", "more", "copy", "web", "local"].map((word) => `word-${word}`),
    told: [],
  });
});

test("a project's file reaches no secret and nothing outside the repository, and the user is told", async () => {
  const HOME = folder({ "notes.md": "word-home", ".claude/private.md": "word-private" });
  const imports = [
    "~/notes.md",
    `${HOME}/.claude/private.md`,
    ".env",
    "out.md",
    "out/notes.md",
    "env.md",
    ".git/config",
  ];
  const project = checkout({
    "AGENTS.md": imports.map((path) => `@${path}`).join("\n"),
    ".env": "word-env",
    ".git/config": "word-git",
  });
  const links = {
    "out.md": `${HOME}/notes.md`,
    out: HOME,
    "env.md": ".env",
    "CLAUDE.md": ".env",
    ".claude": `${HOME}/.claude`,
  };
  put(HOME, { ".claude/rules/a.md": "word-rule" });
  for (const [path, target] of Object.entries(links)) fs.symlinkSync(target, join(project, path));
  const { sent, told } = await asked(project, { env: { HOME } });

  expect(sent).toEqual([]);
  expect(told).toHaveLength(imports.length + 2);
  expect(told).toContain(
    "out.md, which AGENTS.md imports, leads outside the repository, so the model does not get it.",
  );
});

test("a repository that is the home folder is not the project's", async () => {
  const HOME = checkout({ "notes.md": "word-home", "code/app/AGENTS.md": "@../../notes.md" });
  expect((await asked(join(HOME, "code/app"), { env: { HOME } })).sent).toEqual([]);
});

test("the user's own are Waymark's, else Claude Code's, else Codex's, and are read only with the settings", async () => {
  const files = [".config/waymark/AGENTS.md", ".claude/CLAUDE.md", ".codex/AGENTS.md"];
  const HOME = folder(Object.fromEntries(files.map((path, index) => [path, `word-${index}`])));
  const env = { HOME, XDG_CONFIG_HOME: join(HOME, ".config") };
  const project = folder({ "AGENTS.md": "word-project" });
  expect((await asked(project, { env })).sent).toEqual(["word-project"]);
  for (const [index, path] of files.entries()) {
    expect((await asked(project, { env, settings: true })).sent).toEqual([`word-${index}`, "word-project"]);
    fs.rmSync(join(HOME, path));
  }
});

test("the user's file imports from anywhere, but no key, and lends its reach to no project's file", async () => {
  const project = folder({ "shared.md": "word-shared @~/diary.md" });
  const HOME = folder({
    ".claude/CLAUDE.md": `@style.md @~/notes.txt @~/.codex/auth.json @~/.npmrc @${project}/shared.md`,
    ".claude/style.md": "word-style",
    "notes.txt": "word-notes",
    "diary.md": "word-diary",
    ".codex/auth.json": "word-key",
    ".npmrc": "word-token",
  });
  const { sent } = await asked(project, { env: { HOME }, settings: true });
  expect(sent).toEqual(["word-style", "word-notes", "word-shared"]);
});

test.each([
  ["long", `${"x ".repeat(19_000)}word-end`, {}, ["word-end"], /38,008 characters. The model gets them all/],
  ["too long", `word-start ${"x ".repeat(30_000)}word-end`, {}, ["word-start"], /only the first 50,000/],
  ["long for the model", `${"x ".repeat(7000)}word-mid ${"x ".repeat(7000)}`, { context: 4000 }, [], /only a part/],
  ["not text", "word-start\0", {}, [], /holds a NUL/],
  ["short of an import", "@docs/gone.md", {}, [], /docs\/gone.md, which AGENTS.md imports, does not exist/],
])("the user is told of a file that is %s", async (_, text, options, expected, warning) => {
  const { sent, told } = await asked(folder({ "AGENTS.md": text }), options);
  expect(sent).toEqual(expected);
  expect(told.join("\n")).toMatch(warning);
});

test("a subfolder's files and a rule about paths arrive with a file there, less what the brief has", async () => {
  const project = folder({
    "AGENTS.md": "word-root",
    ".claude/rules/all.md": "word-all",
    ".claude/rules/db/sql.md": '---\npaths:\n  - "**/*.{sql,ddl}"\n---\nword-sql',
    "db/CLAUDE.md": "word-db @../AGENTS.md @more.md",
    "db/more.md": "word-more",
    "db/a.txt": "",
    "db/a.sql": "",
  });
  const reads = ["db/a.txt", "db/a.sql"].map((path) => call("read_file", { path }));
  const { session, model } = await scriptedSession([...reads, done()], { project });
  await session.run("Look").result;
  expect(model.requests.map((request) => words(lastText(request)))).toEqual([
    ["word-root", "word-all"],
    ["word-db", "word-more"],
    ["word-sql"],
  ]);
});

test("the next turn has an edited file, and an unchanged one keeps the conversation", async () => {
  const project = folder({ "AGENTS.md": "word-old" });
  const { session, model } = await scriptedSession(() => ({ text: "Yes." }), { project });
  await session.ask("One").result;
  await session.ask("Two").result;
  put(project, { "AGENTS.md": "word-new" });
  await session.ask("Three").result;
  expect(model.requests.map(({ text, messages }) => [...words(text), messages.length])).toEqual([
    ["word-old", 1],
    ["word-old", 3],
    ["word-new", 1],
  ]);
});

test("the user is told where a subfolder's file does not fit the model, and an odd glob stops nothing", async () => {
  const project = folder({
    "db/AGENTS.md": "x ".repeat(10_000),
    "db/a": "",
    ".claude/rules/a.md": "---\npaths: [z-a]{(\n---\nx",
  });
  const { session } = await scriptedSession([call("read_file", { path: "db/a" }), done()], {
    project,
    context: 12_000,
  });
  expect((await session.run("Look").result).outcome).toBe("completed");
  expect(await eventsOf(session, "notice")).toMatchObject([{ text: expect.stringMatching(/only a part/) }]);
});
