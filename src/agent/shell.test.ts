import { expect, test } from "vitest";
import { done, gate, scriptedSession } from "../../test/support/agents.ts";
import { folder } from "../../test/support/folders.ts";
import { isRunning } from "../system/processes.ts";

test("a user's command and another session's run never have the project at once", async () => {
  const held = gate();
  const { agent, session } = await scriptedSession([() => held.pass(done())], { project: folder() });
  const other = await agent.createSession();
  const stop = new AbortController();
  const begun = gate();
  const command = session.shell("echo begun; sleep 600", { signal: stop.signal, onOutput: begun.reach });
  await begun.reached;
  expect(await other.run("Do it").result).toMatchObject({
    outcome: "paused",
    reason: expect.stringContaining("changing this project"),
  });
  stop.abort();
  expect(await command).toEqual({ code: 143, output: "begun" });

  const run = other.resume();
  await held.reached;
  await expect(session.shell("true")).rejects.toThrow("changing this project");
  held.open();
  await run.result;
});

test("what a user's command leaves in the background is ended, and a missing shell is an error", async () => {
  const { session } = await scriptedSession([], { project: folder() });
  const { output } = await session.shell("sleep 600 & echo $!");
  await expect.poll(() => isRunning(Number(output))).toBe(false);
  const broken = await scriptedSession([], { project: folder(), env: { SHELL: "/no/such/shell" } });
  await expect(broken.session.shell("true")).rejects.toThrow("/no/such/shell");
});
