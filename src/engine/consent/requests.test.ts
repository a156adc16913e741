import { expect, test } from "vitest";
import { call, done, scriptedAgent, scriptedSession } from "../../../test/support/agents.ts";
import { folder, put } from "../../../test/support/folders.ts";

test("a request for consent is withdrawn when a later run is allowed the command", async () => {
  const place = { project: folder(), store: `${folder()}/store.db` };
  const first = await scriptedSession([call("run_command", { command: "touch a", outside_sandbox: true })], place);
  expect((await first.session.run("Make a").result).requests).toMatchObject([{ kind: "outside" }]);

  const { agent } = scriptedAgent([done()], { ...place, allow: ["touch"] });
  const result = await (await agent.openSession(first.session.id)).resume().result;
  expect(result).toMatchObject({ outcome: "completed", requests: [] });
});

test("a request for trust is withdrawn when the settings no longer need it", async () => {
  const project = folder();
  put(project, { "waymark.json": '{"allow":["npm install"]}' });
  const { session } = await scriptedSession([{ text: "Hello." }], { project, settings: true });
  expect((await session.ask("Hello?").result).requests).toMatchObject([{ kind: "trust" }]);

  put(project, { "waymark.json": "{}" });
  expect(await session.resume().result).toMatchObject({ outcome: "completed", requests: [] });
});

test("an amendment that the user's edit has changed is asked about once, as it now is", async () => {
  const amendment = call("update_plan", { steps: [], remove: ["s2"], reason: "It is not needed." });
  const { session, apply } = await scriptedSession([amendment], { plan: "1. First\n2. Second\n" });
  await apply();
  await session.send({ type: "edit", revision: 1, edits: [{ type: "reword", id: "s2", title: "Vital" }] });
  expect((await session.resume().result).requests).toMatchObject([{ changes: [{ step: { title: "Vital" } }] }]);
});

test("a command that was approved runs, though the later run's flags allow less of it", async () => {
  const place = { project: folder(), store: `${folder()}/store.db` };
  const script = [call("run_command", { command: "touch a && mkdir b", outside_sandbox: true })];
  const first = await scriptedSession(script, { ...place, allow: ["touch"] });
  await first.session.run("Make both").result;

  const { agent } = scriptedAgent([done()], place);
  const result = await (await agent.openSession(first.session.id)).resume({ approve: true }).result;
  expect(result).toMatchObject({ outcome: "completed", records: [{ outside: ["touch a && mkdir b"] }] });
});
