import { expect, test } from "vitest";
import { call, done, eventsOf, lastText, scriptedAgent, scriptedSession } from "../../../test/support/agents.ts";
import { folder } from "../../../test/support/folders.ts";

const offered = (request) => request.tools.map(({ name }) => name);

test("a later task gets general rules in its brief, and recalls those about a subject", async () => {
  const script = [
    call("remember", { rule: "Be brief." }),
    call("remember", { rule: "Give 5% off.", about: "Buyer@North.example" }),
    done(),
    call("recall", { about: "buyer@north.example" }),
    done(),
  ];
  const { agent, session, model } = await scriptedSession(script);
  await session.run("Note these").result;
  await (await agent.createSession()).run("Invoice them").result;

  expect((await eventsOf(session, "rule")).map(({ rule }) => rule.text)).toEqual(["Be brief.", "Give 5% off."]);
  expect(offered(model.requests[0])).not.toContain("recall");
  expect(offered(model.requests[3])).toContain("recall");
  expect(model.requests[3].text).toContain("Be brief.");
  expect(model.requests[3].text).not.toContain("Give 5% off.");
  expect(lastText(model.requests[4])).toContain("Give 5% off.");
});

test("ten thousand rules do not bloat the brief, and each can still be found", async () => {
  const { agent, session, model } = await scriptedSession([
    call("recall", { about: "customer 17" }),
    call("recall", { about: "number 18 holds" }),
    done(),
  ]);
  for (let index = 0; index < 10_000; index++)
    await agent.rules.add(`Rule number ${index} holds.`, { about: index % 2 ? `customer ${index}` : undefined });
  await session.run("Go").result;

  expect(lastText(model.requests[0]).length).toBeLessThan(7000);
  expect(lastText(model.requests[1])).toBe("- About customer 17: Rule number 17 holds.");
  expect(lastText(model.requests[2])).toContain("Rule number 18 holds.");
});

test("a folder's rules and its AGENTS.md arrive, once, when a file there is read", async () => {
  const project = folder({
    "AGENTS.md": "Root advice.",
    "src/db/AGENTS.md": "Nested advice.",
    "src/db/a.sql": "",
    "src/db/b.sql": "",
    "top.txt": "",
  });
  const reads = ["top.txt", "src/db/a.sql", "src/db/b.sql"].map((path) => call("read_file", { path }));
  const { agent, session, model } = await scriptedSession([...reads, done()], { project });
  await agent.rules.add("Never drop tables.", { about: "./src/db/" });
  await session.run("Look").result;

  expect(model.requests[1].text).toContain("Root advice.");
  expect(
    model.requests.slice(1).map((request) => /Nested advice[\s\S]*Never drop tables/.test(lastText(request))),
  ).toEqual([false, true, false]);
});

test("rules are kept per key, once each, and can be removed", async () => {
  const store = `${folder()}/store.db`;
  const [first, again, other] = ["a", "a", "b"].map((key) => scriptedAgent([], { store, key }).agent);
  const rule = await first.rules.add("Be brief.");

  expect(await again.rules.add("Be brief.")).toEqual(rule);
  expect([await other.rules.list(), await other.rules.remove(rule.id)]).toEqual([[], false]);
  expect([await again.rules.remove(rule.id), await first.rules.list()]).toEqual([true, []]);
  await expect(first.rules.add(" ")).rejects.toThrow(/empty/);
});

test.each(["ask", "plan", "run"])("each turn of %s has the rules as they are now", async (method) => {
  const { agent, session, model } = await scriptedSession(() => ({ text: "Noted." }));
  const old = await agent.rules.add("Use npm.");
  await session[method]("One").result;
  await session[method]("Two").result;
  await agent.rules.remove(old.id);
  await agent.rules.add("Use pnpm.");
  await session[method]("Three").result;

  expect(model.requests.map(({ text }) => text.match(/Use p?npm/g))).toEqual([["Use npm"], ["Use npm"], ["Use pnpm"]]);
  expect(model.requests[1].messages).toHaveLength(3);
});

test("a rule that is added during a step reaches the next one", async () => {
  const script = [() => agent.rules.add("Use pnpm.").then(() => done()), done()];
  const { agent, model, apply } = await scriptedSession(script, { plan: "1. First\n2. Second\n" });
  await apply();
  expect(model.requests[1].text).toContain("Use pnpm.");
});

test.each([
  ["src/db", "@src/db/a.sql"],
  ["src/db", "@src/db/"],
  ["*.sql", "@src/db/a.sql:1-1"],
  ["src/**/*.{sql,ddl}", "@src/db/a.sql"],
])("in Chat, a rule about %s comes with %s, once, in a first message or a later one", async (about, mention) => {
  const project = folder({ "src/db/a.sql": "select 1", "top.txt": "" });
  const { agent, session, model } = await scriptedSession(() => ({ text: "Noted." }), { project });
  await agent.rules.add("Never drop tables.", { about });
  for (const text of ["@top.txt", mention, mention]) await session.ask(`See ${text}`).result;
  await (await agent.createSession()).ask(`See ${mention}`).result;

  expect(model.requests.map(({ text }) => text.split("Never drop tables.").length - 1)).toEqual([0, 1, 1, 1]);
  expect(model.requests[0].text).not.toContain("recall");
});

test("a rule about a glob arrives when a file that it matches is read", async () => {
  const reads = ["a.txt", "db/a.sql"].map((path) => call("read_file", { path }));
  const project = folder({ "a.txt": "", "db/a.sql": "" });
  const { agent, session, model } = await scriptedSession([...reads, done()], { project });
  await agent.rules.add("Never drop tables.", { about: "**/*.sql" });
  await session.run("Look").result;
  expect(model.requests.map((request) => lastText(request).includes("Never drop"))).toEqual([false, false, true]);
});
