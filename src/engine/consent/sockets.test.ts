import { expect, test } from "vitest";
import { call, done, eventsOf, scriptedSession } from "../../../test/support/agents.ts";
import { repository } from "../../../test/support/folders.ts";
import { on } from "../../../test/support/hooks.ts";
import { ownSocket } from "../../../test/support/shell.ts";

const step = (name) => `1. [ ] Make ${name}\n   - check: \`sh serve.sh && test -f ${name}\`\n`;
const run = (command) => call("run_command", { command });

async function planned(script, options = {}) {
  const project = repository({ "serve.sh": ownSocket("/tmp/s") });
  const plan = `# Work\n\n## Steps\n${step("a")}${step("b")}`;
  const made = await scriptedSession(script, { project, plan, env: { WAYMARK_SANDBOX: "no-sockets" }, ...options });
  const requests = async () => (await eventsOf(made.session, "request")).map(({ request }) => request);
  return { ...made, requests };
}

test.each([
  ["a check", [run("touch a"), done()]],
  ["a command", [run("sh serve.sh && touch a"), run("sh serve.sh && touch a"), done()]],
])("where %s lacks sockets, one consent covers the plan, and nothing leaves the sandbox", async (_, first) => {
  const { session, apply, requests } = await planned([...first, run("sh serve.sh && touch b"), done()]);
  expect((await apply()).outcome).toBe("waiting");
  const { plan } = await session.resume({ approve: true }).result;
  expect(plan.steps).toMatchObject([{ verified: true }, { verified: true }]);
  expect(await requests()).toMatchObject([{ kind: "outside", sockets: true }]);
  expect((await session.view()).records.flatMap(({ outside }) => outside)).toEqual([]);
});

test("the consent covers hooks too", async () => {
  const script = [run("touch a"), done(), run("touch b"), done()];
  const { session, apply } = await planned(script, { hooks: on("Stop", "test ! -f b || sh serve.sh > heard") });
  await apply();
  await session.resume({ approve: true }).result;
  expect(await session.diff()).toContain("+pong");
});

test("after a refusal the check fails as any other does, and the user is not asked again", async () => {
  const giveUp = call("finish", { outcome: "failed", summary: "No sockets." });
  const { session, apply, requests, model } = await planned([done(), run("sh serve.sh"), giveUp]);
  await apply();
  expect((await session.resume({ approve: false }).result).outcome).toBe("failed");
  expect(await requests()).toHaveLength(1);
  expect(model.requests.at(-1).messages.at(-1).text).toContain("retry with outside_sandbox");
});
