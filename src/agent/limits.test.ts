import { existsSync, readFileSync, symlinkSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { expect, test } from "vitest";
import { call, done, eventsOf, scriptedAgent, scriptedSession } from "../../test/support/agents.ts";
import { folder, put } from "../../test/support/folders.ts";

const write = (path) => call("write_file", { path, content: "new\n" });
const planOf = (limits) => call("update_plan", { steps: [{ title: "Do" }], limits });
const warnings = async (session) =>
  (await eventsOf(session, "notice")).filter(({ level }) => level === "warning").map(({ text }) => text);

/** A project in which each `command` is a new agent on the same session, as each `waymark` command is. */
function commandsIn(files = {}) {
  const project = folder(files);
  const env = { WAYMARK_HOME: folder(), HOME: dirname(project) };
  let id = "";
  async function command(script, options = {}) {
    const { agent } = scriptedAgent(script, { project, settings: true, ...options, env: { ...env, ...options.env } });
    const session = id ? await agent.openSession(id) : await agent.createSession();
    id = session.id;
    return session;
  }
  /** Which of these files a task manages to write. */
  async function written(paths, options) {
    await (await command([...paths.map(write), done()], options)).run("Write").result;
    return paths.filter((path) => existsSync(join(project, path)));
  }
  return { project, command, written };
}

test("a flag's never still holds in a later command that has only the settings' never", async () => {
  const { written } = commandsIn({ "waymark.json": '{"never": ["dist"]}' });
  await written([], { limits: { never: ["prod.cfg"] } });
  expect(await written(["prod.cfg", "dist/a", "a"])).toEqual(["a"]);
});

test("a later or wider only, from any source, does not replace a narrower one", async () => {
  const { written } = commandsIn({ "waymark.json": '{"only": ["src", "docs"]}' });
  expect(await written(["lib/a", "src/a/1"], { limits: { only: ["src/a", "lib"] } })).toEqual(["src/a/1"]);
  expect(await written(["docs/a", "src/b", "src/a/2"], { env: { WAYMARK_ONLY: "**" } })).toEqual(["src/a/2"]);
});

test("an exception applies to its own source alone, and one that does nothing is named", async () => {
  const { written, command } = commandsIn({ "waymark.json": '{"never": ["dist", "!dist/ok", "!prod.cfg"]}' });
  const options = { limits: { never: ["prod.cfg"] }, env: { WAYMARK_NEVER: "!dist/a" } };
  expect(await written(["prod.cfg", "dist/a", "dist/ok"], options)).toEqual(["dist/ok"]);
  expect(await warnings(await command([]))).toEqual([expect.stringContaining("never !dist/a does nothing")]);
});

test("the model's exception to the caller's never does not reach the plan file", async () => {
  const { session } = await scriptedSession([planOf({ never: ["!prod.cfg"] })], { limits: { never: ["*.cfg"] } });
  expect((await session.plan("Go").result).plan.limits).toEqual({ never: ["*.cfg"] });
});

test("an edit of the plan leaves the session's limits and says so; lift takes one from both", async () => {
  const { command, written } = commandsIn();
  const first = await command([planOf()], { limits: { never: ["a", "b"] } });
  await first.plan("Go").result;
  await expect(first.send({ type: "lift", limit: "a" })).rejects.toThrow("Remove it there first");
  const session = await command([]);
  await session.send({ type: "edit", revision: 1, edits: [{ type: "describe", limits: { never: ["a"] } }] });
  expect(await warnings(session)).toEqual([expect.stringContaining("never a, b still holds")]);
  await expect(session.send({ type: "lift", limit: "c" })).rejects.toThrow("Never write: a, b");
  await session.send({ type: "lift", limit: "a" });
  expect(await session.limits()).toEqual([{ never: ["b"] }]);
  expect(await (await session.fork({ revision: 3 })).limits()).toEqual([{ never: ["b"] }]);
  await session.send({ type: "delete_plan", revision: 3 });
  expect(await written(["a", "b"])).toEqual(["a"]);
});

test("what a finished plan forbade is forbidden in the next, which cannot drop it unseen", async () => {
  const plan = "---\nnever: [prod.cfg]\nonly: [src]\n---\n1. First";
  const { session, apply } = await scriptedSession([done(), planOf(), done(), planOf({ never: [] })], { plan });
  await apply();
  expect((await session.run("More", { plan: true }).result).plan.limits).toEqual({ never: ["prod.cfg"] });
  expect((await session.run("And more", { plan: true }).result).outcome).toBe("waiting");
});

const SPELLINGS = {
  absolute: (project) => join(project, "conf/prod.cfg"),
  "an absolute glob": (project) => join(project, "conf/*.cfg"),
  "a glob from above": (project) => join(dirname(project), "**/*.cfg"),
  home: (project) => `~/${basename(project)}/conf`,
  parent: (project) => `../${basename(project)}/conf/prod.cfg`,
  "from the top": () => "/conf/prod.cfg",
  "a link to the project": (project) => join(linkTo(project, folder()), "conf/prod.cfg"),
  "a link in the project": (project) => `${basename(linkTo("conf", project))}/*.cfg`,
};

function linkTo(target, parent) {
  symlinkSync(target, join(parent, "link"));
  return join(parent, "link");
}

test.each(Object.entries(SPELLINGS))("a path limits writes when spelt as: %s", async (_, spell) => {
  const barred = commandsIn({ "conf/other": "" });
  const never = [spell(barred.project)];
  expect(await barred.written(["conf/prod.cfg", "a"], { limits: { never } })).toEqual(["a"]);
  expect(await warnings(await barred.command([]))).toEqual([]);
  const allowed = commandsIn({ "conf/other": "" });
  const only = [spell(allowed.project)];
  expect(await allowed.written(["conf/prod.cfg", "a"], { limits: { only } })).toEqual(["conf/prod.cfg"]);
});

test("a plan file's absolute path to a link holds against a command that writes through it", async () => {
  const project = folder({ real: "old\n" });
  const plan = `---\nnever: ["${linkTo("real", project)}"]\n---\n1. Do`;
  const { apply } = await scriptedSession([call("run_command", { command: "echo x > link" }), done()], {
    project,
    plan,
  });
  expect((await apply()).requests).toMatchObject([{ kind: "limits", files: ["real"] }]);
});

test("a link that is made later does not widen an only", async () => {
  const { project, written } = commandsIn();
  await written([], { limits: { only: ["link"] } });
  put(project, { "lib/keep": "old\n" });
  linkTo("lib", project);
  expect(await written(["lib/a", "link/b"], { limits: { only: ["link"] } })).toEqual([]);
  expect(readFileSync(join(project, "lib/keep"), "utf8")).toBe("old\n");
});

test("limits that can match nothing are named", async () => {
  const { written, command } = commandsIn({ "waymark.json": '{"only": ["docs"]}' });
  await written([], { limits: { only: ["src"], never: ["/elsewhere/app/prod.cfg", "~/other", "/dist"] } });
  expect(await warnings(await command([]))).toEqual([
    expect.stringContaining("never /elsewhere/app/prod.cfg matches nothing"),
    expect.stringContaining("never ~/other matches nothing"),
    expect.stringContaining("one limit says only docs, another says only src"),
  ]);
});
