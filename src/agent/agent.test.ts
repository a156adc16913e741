import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { createAgent, defineTool } from "waymark";
import * as z from "zod";
import { call, done, eventsOf, eventWhere, gate, scriptedAgent, scriptedSession } from "../../test/support/agents.ts";
import { folder, put } from "../../test/support/folders.ts";

const plan = "1. First\n2. Second\n";

test("many sessions run at once in one process, each with its own conversation", async () => {
  const all = gate();
  let waiting = 0;
  const { agent } = scriptedAgent((request) => {
    if (++waiting === 50) all.open();
    return all.pass(done("Done.", request.text.match(/job \d+/g).join()));
  });
  const jobs = Array.from({ length: 50 }, (_, index) => `job ${index}`);
  const results = await Promise.all(jobs.map(async (job) => (await agent.createSession()).run(job).result));
  expect(results.map(({ output }) => output)).toEqual(jobs);
});

test("another agent on the same store takes a session up where it waits", async () => {
  const store = `${folder()}/store.db`;
  const first = await scriptedSession([done("one"), call("ask_user", { question: "Which?" })], { plan, store });
  await first.apply();
  await first.agent.close();

  const { agent, model } = scriptedAgent([done("two")], { store });
  const [{ id, outcome, plan: progress }] = await agent.sessions();
  expect([outcome, progress]).toEqual(["waiting", { status: "stopped", finished: 1, steps: 2 }]);
  expect((await (await agent.openSession(id.slice(0, 4))).resume({ message: "That." }).result).outcome).toBe(
    "completed",
  );
  expect(model.requests[0].messages.slice(0, -2)).toEqual(first.model.requests[1].messages);
});

test("a command from another agent reaches the run, which alone goes on working", async () => {
  const store = `${folder()}/store.db`;
  const hold = gate();
  const runner = await scriptedSession([() => hold.pass(done()), done()], { plan, store });
  const running = runner.apply();
  await hold.reached;

  const other = scriptedAgent([], { store });
  const followed = (await other.agent.openSession(runner.session.id)).resume({ message: "Use tabs." }).result;
  await eventWhere(runner.session, (event) => event.type === "message");
  hold.open();

  expect([(await running).outcome, (await followed).outcome]).toEqual(["completed", "completed"]);
  expect(runner.model.requests[1].text).toContain("Use tabs.");
  expect(other.model.requests).toEqual([]);
});

test("a command with an id that was seen before does nothing", async () => {
  const { session } = await scriptedSession([], { plan });
  const edit = { type: "edit", revision: 1, edits: [{ type: "add", step: { title: "Third" } }] };
  await Promise.all([session.send(edit, { id: "x" }), session.send(edit, { id: "x" })]);
  expect((await session.view()).plan.steps).toHaveLength(3);
});

test("events can be followed from a number, and show nothing of the engine's own", async () => {
  const { session, apply } = await scriptedSession([done(), done()], { plan });
  await apply();
  const all = await eventsOf(session);
  const rest = [];
  for await (const event of session.events({ after: all[4].seq, follow: false })) rest.push(event);

  expect(rest).toEqual(all.slice(5));
  expect(JSON.stringify(all)).not.toMatch(/"inner"|conversation_started/);
});

test("one run at a time changes a project", async () => {
  const hold = gate();
  const { agent, session } = await scriptedSession([() => hold.pass(done()), done()], { project: folder() });
  const first = session.run("One").result;
  await hold.reached;
  const other = await agent.createSession();

  expect(await other.run("Two").result).toMatchObject({
    outcome: "paused",
    reason: expect.stringContaining(session.id),
  });
  hold.open();
  await first;
  expect((await other.resume().result).outcome).toBe("completed");
});

test("a plan file is known again by its content, and says which of its files have changed", async () => {
  const project = folder({ "a.txt": "a", "b.txt": "b" });
  const { agent, session } = await scriptedSession([], { project, plan: "1. Edit\n   - files: `a.txt`, `b.txt`\n" });
  const saved = await session.exportPlan();
  put(project, { "b.txt": "changed" });

  const same = await agent.importPlan(saved.replaceAll("\n", "\r\n"));
  expect([same.session.id, same.changed]).toEqual([session.id, ["b.txt"]]);
  expect((await agent.importPlan(saved.replace("Edit", "Rewrite"))).session.id).not.toBe(session.id);
});

test("what a custom tool writes in the project is recorded, and can be undone and restored", async () => {
  const project = folder({ "a.txt": "old" });
  const stamp = defineTool({
    name: "stamp",
    description: "Stamps.",
    args: z.object({}),
    run: (_, { folder }) => put(folder, { "a.txt": "new" }),
  });
  const { session } = await scriptedSession([call("stamp"), done()], { project, tools: [stamp] });

  expect((await session.run("Stamp").result).records[0].files).toEqual([{ path: "a.txt", change: "modified" }]);
  await session.send({ type: "undo" });
  expect(readFileSync(`${project}/a.txt`, "utf8")).toBe("old");
  await session.send({ type: "redo" });
  expect(readFileSync(`${project}/a.txt`, "utf8")).toBe("new");
});

test("closing the agent interrupts its runs", async () => {
  const hold = gate();
  const { agent, apply } = await scriptedSession([() => hold.pass()], { plan });
  const result = apply();
  await hold.reached;
  await agent.close();
  expect((await result).outcome).toBe("interrupted");
});

test.each([
  [{ project: "/no/such/folder" }, /is not a folder/],
  [{ maxMoves: 0 }, /maxMoves/],
  [{ maxmoves: 5 }, /maxmoves/],
  [{ limits: { nevr: ["a"] } }, /nevr/],
  [{ tools: [{ name: "finish", description: "", args: z.object({}), run() {} }] }, /tool named finish already/],
  [{ tools: [{ name: "a b", description: "", args: z.object({}), run() {} }] }, /needs a name/],
  [{ tools: [{ name: "a", description: "", args: z.string(), run() {} }] }, /z\.object/],
])("wrong options are refused with their cause: %#", (options, message) => {
  expect(() => createAgent(options)).toThrow(message);
});

test("closing an agent leaves alone a run that another has under way", async () => {
  const store = `${folder()}/store.db`;
  const hold = gate();
  const runner = await scriptedSession([() => hold.pass(done()), done()], { plan, store });
  const running = runner.apply();
  await hold.reached;

  const other = scriptedAgent([], { store });
  await (await other.agent.openSession(runner.session.id)).send({ type: "message", text: "Use tabs." });
  await other.agent.close();
  hold.open();
  expect((await running).outcome).toBe("completed");
});

test("with no project, a mention or an image's path stays text and nothing is read", async () => {
  const root = folder({ "a.txt": "the inside", "a.png": Buffer.from("89504e470d0a1a0a", "hex") });
  const text = `@${root}/a.txt ${root}/a.png`;
  const { session, model } = await scriptedSession([{ text: "Seen." }]);
  await session.ask(text).result;

  expect(await eventsOf(session, "message")).toMatchObject([{ text, attachments: [] }]);
  expect(model.requests[0].text).not.toContain("the inside");
});
