import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { call, done, eventsOf, scriptedAgent, scriptedSession } from "../../test/support/agents.ts";
import { folder, put, tree } from "../../test/support/folders.ts";
import { Database } from "../store/database.ts";

const write = (path, content) => call("write_file", { path, content });
const lines = (...names) => names.map((name) => `${name}\n`).join("");

/** A finished plan with a step for each of these lists of calls. */
async function worked(steps, { files = {}, more = [], check = "" } = {}) {
  const project = folder(files);
  const plan = steps
    .map((_, index) => `${index + 1}. Part ${index + 1}\n${check && `   - check: \`${check}\`\n`}`)
    .join("");
  const made = await scriptedSession([...steps.flatMap((calls) => [...calls, done()]), ...more], { project, plan });
  expect((await made.apply()).outcome).toBe("completed");
  const reverse = (type) => (step?) => made.session.send({ type, step: step && `${step}` });
  const read = (path = "f") => readFileSync(join(project, path), "utf8");
  return { ...made, project, read, undo: reverse("undo"), redo: reverse("redo") };
}

const appending = (options?) =>
  worked([[write("f", lines(0, 1))], [write("f", lines(0, 1, 2))], [write("f", lines(0, 1, 2, 3))]], {
    files: { f: lines(0) },
    ...options,
  });

/** Changes what is stored of the session, and opens it anew. */
async function reopened({ env, project, session }, sql) {
  const db = new Database(join(env.WAYMARK_HOME, "waymark.db"));
  db.run(sql);
  db.close();
  return scriptedAgent([], { project, env }).agent.openSession(session.id);
}

test("a line between two others is undone and redone, and the whole diff is as it was", async () => {
  const { undo, redo, read, session } = await appending();
  const diff = await session.diff();
  await undo(2);
  expect(read()).toBe(lines(0, 1, 3));
  await redo();
  expect([read(), await session.diff()]).toEqual([lines(0, 1, 2, 3), diff]);
});

test("appended lines are undone in any order and redone in any order", async () => {
  const { undo, redo, read } = await appending();
  const orders = ["123", "132", "213", "231", "312", "321"];
  const present = new Set("123");
  for (const [undos, redos] of orders.flatMap((first) => orders.map((second) => [first, second]))) {
    for (const step of undos + redos) {
      await (present.delete(step) ? undo(step) : redo(step).then(() => present.add(step)));
      expect(read(), `${undos} then ${redos}, at ${step}`).toBe(lines(0, ...[...present].sort()));
    }
  }
});

test("undos that did not store what they wrote are redone, with the user's edit kept", async () => {
  const made = await appending();
  await made.undo(2);
  await made.undo(1);
  const session = await reopened(
    made,
    `UPDATE events SET event = json_object('type', 'wake', 'seq', seq) WHERE event LIKE '{"type":"reversal_started"%'`,
  );
  put(made.project, { f: lines("mine", 0, 3) });
  await session.send({ type: "redo" });
  await session.send({ type: "redo" });
  expect(made.read()).toBe(lines("mine", 0, 1, 2, 3));
});

test("a redo restores the files that were written before a crash cut its undo short", async () => {
  const made = await worked([[write("f", "new\n"), write("g", "new\n")]], { files: { f: "old\n", g: "old\n" } });
  await made.undo();
  put(made.project, { g: "new\n" });
  const session = await reopened(made, `DELETE FROM events WHERE event LIKE '{"type":"undone"%'`);
  await session.send({ type: "undo" });
  expect([made.read("f"), made.read("g")]).toEqual(["old\n", "old\n"]);
  await session.send({ type: "redo" });
  expect([made.read("f"), made.read("g")]).toEqual(["new\n", "new\n"]);
});

test.each([
  ["undo", "An undo of step \\S+ was cut short after it had changed f\\. Repeat it"],
  ["redo", "A redo of step \\S+ was cut short after it had changed f\\. Unless"],
])("the next run tells what a cut-short %s had changed, until it is repeated", async (type, words) => {
  const steps = [[write("e", "new\n")], [write("f", "new\n"), write("g", "new\n")]];
  const made = await worked(steps, { files: { f: "old\n", g: "old\n" }, check: "test -f e" });
  await made.undo();
  if (type === "redo") await made.redo();
  put(made.project, { g: type === "redo" ? "old\n" : "new\n" });
  const session = await reopened(made, `DELETE FROM events WHERE event LIKE '{"type":"${type}ne"%'`);
  await session.verify().result;
  await session.send({ type });
  await session.verify().result;
  const told = (await eventsOf(session, "notice")).map(({ text }) => text).filter((text) => text.includes("cut short"));
  expect(told).toEqual([expect.stringMatching(words)]);
});

test.each([1, 2, 3, 4])("any undos, taken back, leave every byte as it was (seed %i)", async (seed) => {
  let state = seed * 7919;
  const below = (limit) => {
    state = (state * 48271) % 2147483647;
    return Math.floor((state / 2147483647) * limit);
  };
  // Few different lines, so that they repeat and edits touch.
  const edited = (text) => {
    const all = text.match(/.*\n/g) ?? [];
    all.splice(below(all.length + 1), below(3) === 0 ? 1 : 0, ...(below(5) === 0 ? [] : [`${below(6)}\n`]));
    return all.join("");
  };
  const files = { f: lines(..."abcd"), g: lines(..."ab") };
  const latest = { ...files };
  const edit = (path) => {
    latest[path] = edited(latest[path]);
    return write(path, latest[path]);
  };
  const steps = Array.from({ length: 6 }, (_, index) => [edit("f"), below(2) ? edit("g") : write(`new/${index}`, "x")]);
  const { undo, redo, project, read } = await worked(steps, { files });
  let redone = 0;
  for (let round = 0; round < 10; round++) {
    const before = [];
    for (let tries = below(5); tries >= 0; tries--) {
      const now = tree(project);
      const refusal = await undo(1 + below(6)).then(
        () => undefined,
        (error) => error.code,
      );
      expect([undefined, "conflict", "refused"]).toContain(refusal);
      if (refusal) expect(tree(project)).toEqual(now);
      else before.unshift(now);
    }
    for (const expected of before) {
      await redo();
      expect(tree(project)).toEqual(expected);
      redone++;
    }
    if (below(2)) put(project, { f: edited(read()) });
  }
  expect(redone).toBeGreaterThan(3);
});

test("the steps of a plan that was replaced are diffed, undone and redone, apart from the new plan's", async () => {
  const more = [call("update_plan", { steps: [{ title: "Next" }] }), write("g", "g\n"), done()];
  const { session, undo, redo, read } = await appending({ more });
  await undo(3);
  await redo();
  await session.run("Go on", { plan: true }).result;
  expect(await session.diff("1:2")).toContain("\n+2\n");
  expect(await session.diff("1")).toBe(await session.diff("2:1"));
  await undo("1:2");
  expect([read(), read("g")]).toEqual([lines(0, 1, 3), "g\n"]);
  const { plan, earlierPlans } = await session.view();
  expect([plan.status, Object.values(earlierPlans[0].work)]).toEqual(["completed", ["kept", "undone", "kept"]]);
  await expect(undo("1:2")).rejects.toThrow("already undone");
  await expect(undo("3:1")).rejects.toThrow("no plan 3");
  await redo("1:2");
  expect(read()).toBe(lines(0, 1, 2, 3));
});

test("a deleted plan's steps keep their numbers, and an undo from before can be taken back", async () => {
  const { session, undo, redo, read } = await appending();
  await undo(3);
  await session.send({ type: "delete_plan", revision: 1 });
  await redo();
  expect(await session.diff("1")).toContain("\n+1\n");
  await undo(1);
  expect(read()).toBe(lines(0, 2, 3));
});
